package shell

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/cluedb/cluedb/query"
	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/shell/internal/plot"
	"github.com/cluedb/cluedb/shell/internal/prompt"
	"github.com/cluedb/cluedb/shell/internal/render"
)

// runStatement runs one statement and shows its answer. It returns errReported
// if that is a failure, and errQuit after EXIT.
func (s *shell) runStatement(ctx context.Context, source query.Source, file string) error {
	answer := render.Answer{Printer: newPrinter(s.session.Format())}
	answer.Out.Writer = abandonable{s.signals.ctx, answer.Out.Writer}
	result, err := s.session.Stream(ctx, source, func(row query.Fields) error {
		s.progress.finish()
		return answer.Row(ctx, row)
	})
	s.progress.finish()
	if err == nil && result.Plot != nil {
		err = s.draw(ctx, result)
		if err == nil {
			ctx = context.WithoutCancel(ctx) // The file is saved, so it is too late to report a cancellation.
		}
	}
	if err == nil {
		answer.Format = s.session.Format() // The statement may have set it.
		if result.Silent {
			answer.Format, result = "table", &query.Result{Warnings: result.Warnings}
		}
		err = answer.End(ctx, result)
	}
	switch {
	case err == nil && result.Quit:
		return errQuit
	case err == nil:
		return nil
	case isClosedPipe(err):
		return outputError(err)
	case errors.Is(context.Cause(ctx), prompt.ErrInterrupted) && isTerminal(os.Stderr):
		os.Stderr.WriteString("\r") // The message overwrites the ^C that the terminal echoed.
	}
	failure := query.Classify(err)
	if failure.Line == 0 {
		failure.Line, failure.Column = source.Line, source.Column
	}
	if err := answer.Fail(failure, file); err != nil {
		return outputError(err)
	}
	return errReported
}

// fail shows a failure, and returns errReported unless the output is gone.
func (s *shell) fail(err error, file string) error {
	if err := newPrinter(s.session.Format()).Error(query.Classify(err), file); err != nil {
		return outputError(err)
	}
	return errReported
}

// draw saves the result's picture, and adds to the result where it went.
func (s *shell) draw(ctx context.Context, result *query.Result) (err error) {
	var warnings []string
	file, figures := result.Plot.File, result.Plot.Figures
	if file == "" {
		file, warnings, err = plot.SaveAsNew(ctx, result.Plot.Name, figures)
	} else {
		warnings, err = plot.Save(ctx, file, figures)
	}
	if err != nil {
		return err
	}
	var message strings.Builder
	for _, f := range figures {
		if dendrogram, ok := f.(figure.Dendrogram); ok && s.session.Format() == "table" {
			tree, err := plot.Tree(dendrogram, cmp.Or(deviceOf(os.Stdout).Width, 160))
			if err != nil {
				return err
			}
			message.WriteString(tree)
		}
	}
	if result.Message != "" {
		message.WriteString(result.Message + "\n")
	}
	result.Message = message.String() + "Saved the picture as " + file + "."
	result.Summary = append(result.Summary, query.Field{Name: "file", Value: file})
	result.Warnings = append(result.Warnings, warnings...)
	return nil
}
