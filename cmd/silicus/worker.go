package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/silicus-lab/silicus/stdlib/cluster"
	"github.com/silicus-lab/silicus/stdlib/predict"
)

type workerCommand struct {
	URL   string `arg:"" help:"The NATS server, such as tls://lab.example.edu:4222. Credentials come from NATS_USER and NATS_PASSWORD, or NATS_CREDS, and a private certificate authority from NATS_CA."`
	Cores *int   `help:"Use this many cores, not all." placeholder:"N"`
}

func (c workerCommand) Run() error {
	server, err := cluster.ParseURL(c.URL)
	if err != nil {
		return err
	}
	if c.Cores != nil {
		if *c.Cores < 1 {
			return errors.New("--cores must be at least 1")
		}
		runtime.GOMAXPROCS(min(*c.Cores, runtime.NumCPU()))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return server.Work(ctx, cluster.Worker{Version: predict.Version(), Do: new(predict.Worker).Do, Logf: log.Printf})
}
