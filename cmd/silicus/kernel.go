package main

import (
	"context"
	"log"
	"os"

	"github.com/silicus-lab/silicus/internal/release"
	"github.com/silicus-lab/silicus/kernel/wire"
)

type kernelCommand struct {
	ConnectionFile string   `arg:"" help:"The file in which Jupyter says where to listen."`
	Ignored        []string `arg:"" optional:"" passthrough:"" hidden:""` // some clients add arguments meant for ipykernel
}

func (c kernelCommand) Run() error {
	connection, err := wire.ReadConnection(c.ConnectionFile)
	if err != nil {
		return err
	}
	// Listening comes first: a client that finds the port closed waits 100 ms before it tries again.
	channels, err := wire.Listen(connection, log.New(os.Stderr, "silicus: ", 0))
	if err != nil {
		return err
	}
	defer channels.Close()
	newKernel().Serve(context.Background(), channels, release.Version)
	return nil
}
