package codenames_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/starter"
)

// A bot gives a clue on the built-in model, and then guesses it without the key.
func Example_bot() {
	ctx := context.Background()
	db, err := store.Open(store.Memory, store.Options{})
	must(err)
	defer db.Close()
	snapshot, err := starter.Snapshot(ctx, db)
	must(err)
	space := solve.NewSpace(snapshot)

	cards, err := codenames.Cards(space, map[codenames.Side][]string{
		codenames.Team: {"horse", "lion", "zebra"}, codenames.Opponent: {"piano", "moon"},
		codenames.Assassin: {"river"},
	})
	must(err)
	game, bot := codenames.NewGame(cards), codenames.Human{}

	req, _ := game.Request(codenames.Team)
	clues, err := bot.Clues(ctx, space, req)
	must(err)
	fmt.Println(clues[0].Word, len(clues[0].Targets))
	clue, _ := codenames.ResolveClue(space, clues[0].Word)
	game.Give(codenames.Team, clue, len(clues[0].Targets))

	turn, places, _ := game.Turn()
	guesses, err := bot.Guess(ctx, space, turn)
	must(err)
	for _, guess := range guesses {
		if _, guessing := game.Current(); guessing && guess.Pick {
			game.Reveal(places[guess.Card])
		}
	}
	fmt.Println("winner:", game.Winner())
	// Output:
	// animal 3
	// winner: team
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
