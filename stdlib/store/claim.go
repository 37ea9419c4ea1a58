package store

import (
	"context"
	"time"
)

const (
	claimsFile = "claims" // empty; its byte ranges are locked, so the system frees a dead process's claims
	claimPoll  = 25 * time.Millisecond
)

// Claim waits until nobody else, in any process, has claimed a thread, and holds it until release is called.
// Whoever is about to pay for a thread's calls claims it first, so that they are paid for once.
// It calls waiting while another process holds the thread.
func (s *Store) Claim(ctx context.Context, thread int64, waiting func()) (release func(), err error) {
	released := make(chan struct{})
	for other, held := s.claimed.LoadOrStore(thread, released); held; other, held = s.claimed.LoadOrStore(thread, released) {
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	offset := int64(uint64(thread) >> 2)
	release = func() {
		unlockByte(s.claims, offset)
		s.claimed.Delete(thread)
		close(released)
	}
	for lockedByOther(s.claims, offset) {
		waiting()
		select {
		case <-time.After(claimPoll):
		case <-ctx.Done():
			release()
			return nil, context.Cause(ctx)
		}
	}
	return release, nil
}
