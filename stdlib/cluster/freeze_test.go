//go:build unix

package cluster

import (
	"syscall"
	"testing"
)

func TestAWorkerHangsAndComesBack(t *testing.T) {
	signal := func(p *process, s syscall.Signal) {
		if err := p.Process.Signal(s); err != nil {
			t.Fatal(err)
		}
	}
	r, s, frozen := loseWorker(t, func(p *process) { signal(p, syscall.SIGSTOP) })
	signal(frozen, syscall.SIGCONT)
	r.succeed()
	s.wantClean()
}
