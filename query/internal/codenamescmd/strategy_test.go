package codenamescmd

import (
	"reflect"
	"testing"

	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/codenames"
)

func TestSettingsTuneTheStrategies(t *testing.T) {
	c := &stmt.Call{Settings: stmt.Settings{
		"naive_target": 0.3, "naive_neighbours": 7, "centroid_neighbours": 5, "centroid_seed": 9, "centroid_clues": "any",
		"cluster_words": 500, "cipher_words": 600, "strategy": "cipher",
	}}
	for name, want := range map[string]codenames.Strategy{
		"": codenames.Cipher{Words: 600}, "cluster": codenames.Cluster{Words: 500},
		"centroid": codenames.Centroid{Neighbours: 5, Seed: 9, AnyWord: true},
		"naive":    codenames.Naive{Target: new(0.3), Neighbours: 7},
	} {
		if got, err := newStrategy(c, name); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("strategy %q is %#v, %v", name, got, err)
		}
	}
	for value, want := range map[string]float64{"careful": -1, "BOLD": 1, "-0.25": -0.25, "normal": 0} {
		c.Settings["risk"] = riskSetting.Parse(syntax.NewParser(value))
		if got := newHuman(c).Risk; got != want {
			t.Errorf("risk %s is %v", value, got)
		}
	}
}
