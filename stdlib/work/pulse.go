package work

import (
	"context"
	"sync/atomic"
)

// A Pulse tells a slow job from a hung one. Every long job asks its context's Err
// several times a second, so as to stop in time, and one that no longer asks has hung.
type Pulse struct {
	asked   atomic.Bool
	waiting atomic.Int64
}

type pulseKey struct{}

type pulsing struct {
	context.Context
	pulse *Pulse
}

func (c pulsing) Err() error {
	if !c.pulse.asked.Load() {
		c.pulse.asked.Store(true)
	}
	return c.Context.Err()
}

// Watch returns a context whose job, with its tasks under [Each], keeps the pulse going.
func (p *Pulse) Watch(ctx context.Context) context.Context {
	return watched(context.WithValue(ctx, pulseKey{}, p))
}

func watched(ctx context.Context) context.Context {
	if p, ok := ctx.Value(pulseKey{}).(*Pulse); ok {
		return pulsing{ctx, p}
	}
	return ctx
}

// Felt reports whether the job has shown life since the last call, and whether it is in a [Wait].
func (p *Pulse) Felt() (alive, waiting bool) { return p.asked.Swap(false), p.waiting.Load() > 0 }

// Wait tells the context's Pulse, if it has one, that the job is rightly silent until over is called.
func Wait(ctx context.Context) (over func()) {
	p, ok := ctx.Value(pulseKey{}).(*Pulse)
	if !ok {
		return func() {}
	}
	p.waiting.Add(1)
	return func() {
		p.asked.Store(true)
		p.waiting.Add(-1)
	}
}
