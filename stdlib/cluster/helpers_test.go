package cluster

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/silicus-lab/silicus/stdlib/cluster/clustertest"
)

const (
	testVersion = "test"
	workerURL   = "SILICUS_TEST_WORKER"
)

// TestMain also serves as the worker process.
func TestMain(m *testing.M) {
	beat /= 5
	if url := os.Getenv(workerURL); url != "" {
		fmt.Println(parse(url).Work(context.Background(), Worker{Version: testVersion, Cores: 2, Logf: log.Printf, Do: func(ctx context.Context, job []byte, file func(string) ([]byte, error)) ([]byte, error) {
			fmt.Println("took", string(job))
			return standIn(ctx, job, file)
		}}))
		os.Exit(1)
	}
	// The tests mostly wait, so they can all run at once.
	if err := flag.Set("test.parallel", "32"); err != nil {
		panic(err)
	}
	m.Run()
}

func parse(url string) Server {
	s, err := ParseURL(url)
	if err != nil {
		panic(err)
	}
	return s
}

// standIn runs a job that is a duration and a label: it waits, and answers with the job and the sweep's file.
func standIn(ctx context.Context, job []byte, file func(string) ([]byte, error)) ([]byte, error) {
	first, _, _ := bytes.Cut(job, []byte(" "))
	wait, err := time.ParseDuration(string(first))
	if err != nil {
		return nil, err
	}
	content, err := file("data")
	for end := time.Now().Add(wait); time.Now().Before(end) && pause(ctx, min(beat/4, time.Until(end))); {
	}
	return append(job, content...), errors.Join(err, ctx.Err())
}

// A site is a server, and the test's view of it.
type site struct {
	*clustertest.Server
	t      *testing.T
	server Server
}

func newSite(t *testing.T) *site {
	t.Parallel()
	s := clustertest.Start(t, "-js")
	return &site{s, t, parse(s.Address)}
}

// work runs a worker in this process until the test ends or stop is called.
func (s *site) work(w Worker) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	var ready atomic.Bool
	w.Logf = func(string, ...any) { ready.Store(true) }
	running.Go(func() {
		if err := s.server.Work(ctx, w); err != nil && ctx.Err() == nil {
			s.t.Error(err)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	s.t.Cleanup(stop)
	clustertest.Eventually(s.t, "the worker is ready", ready.Load)
	return stop
}

// A process is a worker in a process of its own.
type process struct {
	*exec.Cmd
	kill  func()
	ready atomic.Bool
	took  atomic.Int64
}

func (p *process) Write(output []byte) (int, error) {
	p.ready.Store(true)
	p.took.Add(int64(bytes.Count(output, []byte("took"))))
	return len(output), nil
}

func (s *site) spawn() *process {
	p := &process{Cmd: exec.Command(os.Args[0])}
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), workerURL+"="+s.Address), p, p
	p.kill = clustertest.Spawn(s.t, p.Cmd)
	clustertest.Eventually(s.t, "the worker is ready", p.ready.Load)
	return p
}

// A trial is a sweep of stand-in jobs under way.
type trial struct {
	t       *testing.T
	Sweep   Sweep
	heard   []atomic.Int64
	total   atomic.Int64
	notice  atomic.Value
	outcome chan error
}

func (s *site) begin(ctx context.Context, jobs int, each time.Duration, label string) *trial {
	r := &trial{t: s.t, heard: make([]atomic.Int64, jobs), outcome: make(chan error, 1)}
	r.Sweep = Sweep{Version: testVersion, Files: map[string][]byte{"data": []byte(label)}}
	for i := range jobs {
		r.Sweep.Jobs = append(r.Sweep.Jobs, fmt.Appendf(nil, "%v %d %s", each, i, label))
	}
	r.Sweep.Done = func(job int, result []byte) error {
		r.heard[job].Add(1)
		r.total.Add(1)
		if want := string(r.Sweep.Jobs[job]) + label; string(result) != want {
			return fmt.Errorf("got the result %.40q, want %.40q", result, want)
		}
		return nil
	}
	r.Sweep.Notice = func(text string) {
		if text != "" {
			r.notice.Store(text)
		}
	}
	go func() { r.outcome <- s.server.Run(ctx, r.Sweep) }()
	return r
}

func (r *trial) reach(results int64) {
	r.t.Helper()
	clustertest.Eventually(r.t, "results come", func() bool { return r.total.Load() >= results })
}

func (r *trial) succeed() {
	r.t.Helper()
	if err := <-r.outcome; err != nil {
		r.t.Fatal(err)
	}
	for job := range r.heard {
		if n := r.heard[job].Load(); n != 1 {
			r.t.Errorf("job %d was counted %d times", job, n)
		}
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

// leftovers describes whatever the server holds apart from the empty queue.
func (s *site) leftovers() (found string) {
	l, err := s.server.dial(s.t.Context(), testVersion)
	if err != nil {
		return err.Error()
	}
	defer l.Conn().Close()
	for info := range l.ListStreams(s.t.Context()).Info() {
		if info.Config.Name != queueName || info.State.Msgs > 0 {
			found += fmt.Sprintf("%s with %d messages; ", info.Config.Name, info.State.Msgs)
		}
	}
	return found
}

func (s *site) wantClean() {
	s.t.Helper()
	if found := s.leftovers(); found != "" {
		s.t.Error("the server still has", found)
	}
}
