package editdist

import "testing"

func TestWithin(t *testing.T) {
	const limit, tooFar = 2, -1
	for pair, want := range map[[2]string]int{
		{"King", "king"}: 0, {"kign", "KING"}: 1, {"cafe", "café"}: 1, {"", "ab"}: 2,
		{"king", "kingdom"}: tooFar, {"king", "kale"}: tooFar, {"abcd", "dcba"}: tooFar,
	} {
		edits, ok := Within(Prepare(pair[0]), Prepare(pair[1]), limit)
		if ok != (want != tooFar) || ok && edits != want {
			t.Errorf("%q: got %d, %v, want %d", pair, edits, ok, want)
		}
	}
}
