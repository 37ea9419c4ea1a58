// Command cluster measures how well the queue feeds many workers, and how soon it hands on a lost job.
// It takes the address of a NATS server and prints rows of a Markdown table.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/silicus-lab/silicus/stdlib/cluster"
)

const (
	version    = "benchmark"
	workers    = 200
	jobsEach   = 20
	jobTime    = time.Second
	jobSize    = 4000 // bytes, as for a fit on 900 players
	resultSize = 2500 // as for 100 test players
)

func main() {
	server, err := cluster.ParseURL(os.Args[1])
	check(err)
	if len(os.Args) > 2 {
		serve(context.Background(), server, func() { os.Exit(0) })
		select {}
	}
	feed(server)
	loseJob(server)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// serve starts a single-core worker with a connection of its own, and returns when that is ready.
func serve(ctx context.Context, server cluster.Server, do func()) {
	ready := make(chan struct{})
	announce := sync.OnceFunc(func() { close(ready) })
	go func() {
		check(server.Work(ctx, cluster.Worker{
			Version: version, Cores: 1, Logf: func(string, ...any) { announce() },
			Do: func(context.Context, []byte, func(string) ([]byte, error)) ([]byte, error) {
				do()
				return make([]byte, resultSize), nil
			},
		}))
	}()
	<-ready
}

func run(server cluster.Server, jobs int) {
	check(server.Run(context.Background(), cluster.Sweep{
		Version: version, Jobs: slices.Repeat([][]byte{make([]byte, jobSize)}, jobs), Done: func(int, []byte) error { return nil },
	}))
}

func feed(server cluster.Server) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	for range workers {
		serve(ctx, server, func() { time.Sleep(jobTime) })
	}
	start := time.Now()
	run(server, workers*jobsEach)
	ideal, took := (jobsEach * jobTime).Seconds(), time.Since(start).Seconds()
	fmt.Printf("| %d workers, %d stand-in jobs of %v | %.1f s | %.1f s | %.1f%% |\n", workers, workers*jobsEach, jobTime, ideal, took, 100*ideal/took)
}

// loseJob lets a worker process die with the job in hand.
func loseJob(server cluster.Server) {
	var lost, again time.Time
	var running sync.WaitGroup
	running.Go(func() { run(server, 1) })
	check(exec.Command(os.Args[0], os.Args[1], "die").Run())
	lost = time.Now()
	serve(context.Background(), server, func() { again = time.Now() })
	running.Wait()
	fmt.Printf("| From a worker's death until another has its job | | %.1f s | |\n", again.Sub(lost).Seconds())
}
