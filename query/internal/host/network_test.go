package host

import "testing"

func TestLanguageModelKey(t *testing.T) {
	llmKey := func(address string) string {
		model, _ := Host{}.LanguageModel(address)
		return model.Key
	}
	t.Setenv("OPENAI_API_KEY", "theirs")
	t.Setenv(LLMKeyVariable, "")
	for address, want := range map[string]string{
		"https://api.openai.com/v1": "theirs", "http://api.openai.com/v1": "", "https://api.openai.com.example/v1": "",
		"https://example.com/api.openai.com": "", "http://localhost:8080": "",
	} {
		if got := llmKey(address); got != want {
			t.Errorf("%s gets the key %q", address, got)
		}
	}
	if t.Setenv(LLMKeyVariable, "ours\n"); llmKey("https://api.openai.com/v1") != "ours" {
		t.Error("our own variable should come first")
	}
}
