package query

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/query/internal/host"
)

func testLanguageModel(t *testing.T, s *Session) {
	const key = "made-up-key"
	t.Setenv(host.LLMKeyVariable, key)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		answer := `{"clues": [{"clue": "broadway", "targets": ["drama", "musical"]}], "guesses": ["lemon"]}`
		switch {
		case r.Header.Get("Authorization") != "Bearer "+key:
			w.WriteHeader(http.StatusUnauthorized)
		case strings.Contains(string(body), `"refuses"`):
			http.Error(w, `{"error": {"message": "`+key+` may not ask about the assassin, afternoon"}}`, http.StatusBadRequest)
			return
		case strings.Contains(string(body), `"babbles"`):
			answer = "Good question!"
		}
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %s}}]}`, must(json.Marshal(answer)))
	}))
	defer server.Close()

	exec(t, s, smallBoard+"; SET llm_url "+server.URL+"; SET llm_timeout 30; SET llm_attempts 1")
	if row := exec(t, s, "CLUE USING llm LIMIT 1").Row(0); row.Get("clue") != "broadway" || row.Get("chance") == nil {
		t.Errorf("got %v", row)
	}
	if r := exec(t, s, "GUESS xqzzyv 1 USING llm"); !slices.Equal(picked(r), []string{"lemon"}) || r.Row(0).Get("similarity") != nil {
		t.Errorf("for a clue that only it knows, got %v", r.Rows)
	}
	if settings := fmt.Sprint(exec(t, s, "SHOW SETTINGS").Rows); strings.Contains(settings, key) {
		t.Errorf("the key is in %s", settings)
	}
	for _, statement := range []string{"CLUE USING llm", "GUESS ocean 2 USING llm"} {
		if r := exec(t, s, "SET llm_model babbles; "+statement); !warned(r, "fallback") {
			t.Errorf("%s warned of %v", statement, r.Warnings)
		}
	}
	for _, statement := range []string{"SIMULATE CODENAMES GAMES 2 USING llm GUESSER USING naive", "EVALUATE GUESSES 'turns.jsonl' USING llm"} {
		if r := exec(t, s, statement); r.Summary.Get("llm_fallbacks").(int) < 2 || !warned(r, "in its place") {
			t.Errorf("%s hides that human played: %v, %v", statement, r.Summary, r.Warnings)
		}
	}
	exec(t, s, "SET llm_model refuses")
	for _, statement := range []string{
		"CLUE USING llm", "GUESS ocean 2 USING llm", "SIMULATE CODENAMES GAMES 2 USING llm", "EVALUATE GUESSES 'turns.jsonl' USING llm",
	} {
		if e := mustFail(t, s, statement, CodeNetwork); strings.Contains(e.Message, key) || !strings.Contains(e.Message, "afternoon") {
			t.Errorf("%s: %v", statement, e)
		}
	}
	if e := mustFail(t, s, "PLAY CODENAMES AS OPERATIVE ON BOARD USING llm", CodeNetwork); strings.Contains(e.Message, "afternoon") {
		t.Errorf("an operative is told: %v", e)
	}
}
