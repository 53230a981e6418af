package tact

import "testing"

func TestInsults(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Africans", "slave"}: true, {"thieves", "mexican"}: true, {"black", "monkey"}: true,
		{"Yoruba", "savage"}:     true,
		{"Puerto Rican", "lazy"}: true, {"french", "bread"}: false, {"thief", "criminal"}: false,
		{"greek", "italian"}: false,
	} {
		if got := Of(pair[0]).Insults(Of(pair[1])); got != want {
			t.Errorf("%v: got %v", pair, got)
		}
	}
}
