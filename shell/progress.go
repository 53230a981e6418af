package shell

import (
	"cmp"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/cluedb/cluedb/query"
	"github.com/cluedb/cluedb/shell/internal/render"
)

const (
	progressDelay = 400 * time.Millisecond // quicker work is not worth a flicker
	// A line that wrapped could not be erased, so a narrow terminal gets a short bar or none.
	shortBarWidth, fullBarWidth = 30, 80
)

// progress shows a bar on a terminal while a statement works.
type progress struct {
	device render.Device

	mu            sync.Mutex
	delay         *time.Timer // nil between statements
	latest, shown query.Progress
	bar           *progressbar.ProgressBar // nil until the delay is over
}

func (p *progress) report(state query.Progress) {
	if p.device.Width < shortBarWidth || p.device.Dumb {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest = state
	if p.bar != nil {
		p.draw()
	} else if p.delay == nil {
		p.delay = time.AfterFunc(progressDelay, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			if p.delay != nil {
				p.draw()
			}
		})
	}
}

// draw ignores the bar's errors: they are no reason to stop the work.
func (p *progress) draw() {
	state, full := p.latest, p.device.Width >= fullBarWidth
	if p.bar == nil || state.Task != p.shown.Task || state.Total != p.shown.Total {
		options := []progressbar.Option{
			progressbar.OptionSetWriter(p.device), progressbar.OptionUseANSICodes(true),
			progressbar.OptionThrottle(100 * time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionSetDescription(state.Task), progressbar.OptionSetWidth(10),
			progressbar.OptionShowBytes(full && state.Bytes),
			progressbar.OptionSetPredictTime(full), progressbar.OptionSetElapsedTime(full),
		}
		if full {
			options = append(options, progressbar.OptionShowCount())
		}
		p.erase()
		p.bar, p.shown = progressbar.NewOptions64(cmp.Or(state.Total, -1), options...), state
	}
	_ = p.bar.Set64(state.Done)
	_ = p.bar.RenderBlank() // Setting draws only when the percentage changes. This draws any state, throttled.
}

func (p *progress) erase() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// finish erases the bar, if there is one.
func (p *progress) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.delay != nil {
		p.delay.Stop()
	}
	p.erase()
	p.delay, p.bar = nil, nil
}
