package cluster

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/silicus-lab/silicus/stdlib/cluster/clustertest"
)

var plainWorker = Worker{Version: testVersion, Cores: 2, Do: standIn}

func TestTwoNotebooksTakeTurnsAndKeepTheirResultsApart(t *testing.T) {
	s := newSite(t)
	s.work(plainWorker)
	s.work(Worker{Version: "older", Do: func(context.Context, []byte, func(string) ([]byte, error)) ([]byte, error) { return nil, nil }})
	long := s.begin(t.Context(), 100, 50*time.Millisecond, "first")
	long.reach(1)
	s.begin(t.Context(), 6, 50*time.Millisecond, "second").succeed()
	if long.total.Load() == 100 {
		t.Error("the second notebook had to wait for all of the first's jobs")
	}
	long.succeed()
	s.wantClean()
}

func TestJobsAndResultsLargerThanAMessage(t *testing.T) {
	s := newSite(t)
	s.work(plainWorker)
	s.begin(t.Context(), 2, 0, strings.Repeat("large", 300_000)).succeed()
	s.wantClean()
}

func TestADownloadEndsWithItsContextOrItsConnection(t *testing.T) {
	s := newSite(t)
	l, err := s.server.dial(t.Context(), testVersion)
	if err != nil {
		t.Fatal(err)
	}
	defer l.Conn().Close()
	r := &runner{link: l, id: "stalled", Sweep: Sweep{Files: map[string][]byte{"data": {1}}}}
	if _, err := r.open(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	// With its chunks gone, the file never arrives.
	chunks, err := l.Stream(t.Context(), "OBJ_"+r.id.name())
	if err != nil || chunks.Purge(t.Context(), jetstream.WithPurgeSubject("$O.*.C.>")) != nil {
		t.Fatal("cannot stall the file", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(beat, cancel)
	_, cancelled := l.file(ctx, r.id, "data")
	time.AfterFunc(beat, s.Kill)
	if _, dropped := l.file(t.Context(), r.id, "data"); !errors.Is(cancelled, context.Canceled) || dropped == nil {
		t.Error(cancelled, dropped)
	}
}

func TestALongJobIsRunOnce(t *testing.T) {
	s := newSite(t)
	busy, idle := s.spawn(), s.spawn()
	s.begin(t.Context(), 1, 2*holdBeats*beat, "long").succeed()
	if n := busy.took.Load() + idle.took.Load(); n != 1 {
		t.Errorf("the job was taken %d times", n)
	}
}

// loseWorker checks that a worker which joins late gets the jobs of one that something has befallen.
func loseWorker(t *testing.T, befall func(*process)) (*trial, *site, *process) {
	s := newSite(t)
	first := s.spawn()
	r := s.begin(t.Context(), 2, 3*beat, "lost")
	clustertest.Eventually(t, "both jobs are taken", func() bool { return first.took.Load() == 2 })
	befall(first)
	second := s.spawn()
	clustertest.Eventually(t, "both jobs are taken again", func() bool { return second.took.Load() == 2 })
	return r, s, first
}

func TestAWorkerIsKilled(t *testing.T) {
	r, s, _ := loseWorker(t, func(p *process) { p.kill() })
	r.succeed()
	s.wantClean()
}

func TestAJobHangsInALivingWorker(t *testing.T) {
	s := newSite(t)
	hung, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	s.work(Worker{Version: testVersion, Cores: 1, Do: func(context.Context, []byte, func(string) ([]byte, error)) ([]byte, error) {
		close(hung)
		<-release
		return nil, nil
	}})
	r := s.begin(t.Context(), 2, 0, "hangs")
	<-hung
	clustertest.Eventually(t, "the cell says that it has no worker", func() bool { return r.notice.Load() != nil })
	s.work(plainWorker)
	r.succeed()
	s.wantClean()
}

func TestTheServerRestarts(t *testing.T) {
	t.Parallel()
	for name, empty := range map[string]bool{"with its streams": false, "empty": true} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.spawn()
			r := s.begin(t.Context(), 30, 50*time.Millisecond, name)
			for _, results := range []int64{5, 15} {
				r.reach(results)
				if s.Kill(); empty {
					s.Dir = t.TempDir()
				}
				time.Sleep(2 * beat)
				s.Restart()
			}
			r.succeed()
			s.wantClean()
		})
	}
}

func TestFailingJobs(t *testing.T) {
	s := newSite(t)
	var tries atomic.Int64
	s.work(Worker{Version: testVersion, Do: func(ctx context.Context, job []byte, file func(string) ([]byte, error)) ([]byte, error) {
		switch n := tries.Add(1); {
		case strings.HasSuffix(string(job), "panics"):
			panic("out of range")
		case strings.HasSuffix(string(job), "fails"), n < maxFailures:
			return nil, errors.New("training diverged")
		}
		return standIn(ctx, job, file)
	}})
	s.begin(t.Context(), 1, 0, "recovers").succeed()
	wantError(t, <-s.begin(t.Context(), 20, 0, "fails").outcome, "training diverged")
	wantError(t, <-s.begin(t.Context(), 1, 0, "panics").outcome, "out of range")
	s.wantClean()
}

func TestAJobThatEndsEveryWorkerFails(t *testing.T) {
	s := newSite(t)
	r := s.begin(t.Context(), 1, time.Hour, "fatal")
	for range maxDeliveries {
		var took atomic.Bool
		stop := s.work(Worker{Version: testVersion, Cores: 1, Do: func(ctx context.Context, job []byte, file func(string) ([]byte, error)) ([]byte, error) {
			took.Store(true)
			return standIn(ctx, job, file)
		}})
		clustertest.Eventually(t, "the job is taken", took.Load)
		stop()
	}
	s.work(plainWorker)
	wantError(t, <-r.outcome, "lost by its worker")
}

func TestAnInterruptWithdrawsTheJobs(t *testing.T) {
	s := newSite(t)
	var running atomic.Int64
	s.work(Worker{Version: testVersion, Cores: 2, Do: func(ctx context.Context, job []byte, file func(string) ([]byte, error)) ([]byte, error) {
		running.Add(1)
		defer running.Add(-1)
		return standIn(ctx, job, file)
	}})
	ctx, interrupt := context.WithCancel(t.Context())
	r := s.begin(ctx, 50, time.Hour, "interrupted")
	clustertest.Eventually(t, "jobs run", func() bool { return running.Load() == 2 })
	interrupt()
	if err := <-r.outcome; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	clustertest.Eventually(t, "all is withdrawn", func() bool { return running.Load() == 0 && s.leftovers() == "" })
	s.begin(t.Context(), 3, 0, "next").succeed()
}

func TestTheSweepOfADeadNotebookIsRemoved(t *testing.T) {
	s := newSite(t)
	l, err := s.server.dial(t.Context(), testVersion)
	if err != nil {
		t.Fatal(err)
	}
	r := &runner{link: l, id: "dead", Sweep: Sweep{Files: map[string][]byte{"data": {1}}}}
	if _, err := r.open(t.Context(), make(chan jetstream.Msg)); err != nil {
		t.Fatal(err)
	}
	l.Conn().Close()
	s.work(plainWorker)
	ctx, interrupt := context.WithCancel(t.Context())
	alive := s.begin(ctx, 1, time.Hour, "alive")
	time.Sleep(abandonBeats * beat)
	clustertest.Eventually(t, "it is gone", func() bool { return !strings.Contains(s.leftovers(), r.id.name()) })
	if found := s.leftovers(); strings.Count(found, sweepPrefix) != 2 || !strings.Contains(found, queueName+" with 1 ") {
		t.Error("the sweep of a living notebook should stay, but the server has", found)
	}
	interrupt()
	<-alive.outcome
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	t.Parallel()
	for words, prepare := range map[string]func(*site){
		"no NATS server answers":           func(s *site) { s.Kill() },
		"without JetStream":                func(s *site) { s.server = parse(clustertest.Start(s.t).Address) },
		"start one with: silicus worker":   func(*site) {},
		"version older, and this is test;": func(s *site) { s.work(Worker{Version: "older", Do: standIn}) },
	} {
		t.Run(words, func(t *testing.T) {
			s := newSite(t)
			prepare(s)
			r := s.begin(t.Context(), 1, 0, "")
			wantError(t, <-r.outcome, words)
			if !strings.Contains(s.leftovers(), words) {
				if s.wantClean(); r.notice.Load() == nil {
					t.Error("it waited in silence")
				}
			}
		})
	}
}

func TestWhatGoesMissingIsNamed(t *testing.T) {
	t.Parallel()
	for words, server := range map[string]bool{"has stopped answering": true, "no worker is connected": false} {
		t.Run(words, func(t *testing.T) {
			s := newSite(t)
			worker := s.spawn()
			r := s.begin(t.Context(), 100, 50*time.Millisecond, "")
			if r.reach(1); server {
				s.Kill()
			} else {
				worker.kill()
			}
			wantError(t, <-r.outcome, words)
		})
	}
}
