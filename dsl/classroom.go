package dsl

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/silicus-lab/silicus/stdlib/classroom"
	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/store"
	"github.com/silicus-lab/silicus/stdlib/table"
)

func init() {
	const (
		topic     = "Classroom"
		rehearsed = `class := play(portfolio(), classroom("week3", rehearse(subjects(5, da(0.1, 0.6, noise(10))))))` + "\n"
	)
	define(word{
		name: "classroom", topic: topic, params: "name options", options: "seats listen link rehearse reopen", fn: newClassroom,
		doc: "Students who play on their phones. play shows a QR code, and returns when every seat has finished or you interrupt it. " +
			"Each answer is stored at once. Running the cell again carries on after a crash, or gives the data of a class that has ended; a new name opens a new class.",
		example: `week3 := classroom("week3", seats(30)) // then: class := play(portfolio(), week3)`,
	}, word{
		name: "seats", topic: topic, params: "n", fn: optionOf[int]("seats"),
		doc:     "Sets how many students can join a class. The default is 30.",
		example: `classroom("week3", seats(120))`,
	}, word{
		name: "listen", topic: topic, params: "address", fn: optionOf[string]("listen"),
		doc: fmt.Sprintf(`Chooses where a class is served, such as ":8000", "192.168.1.5" or, for this computer alone, "localhost". `+
			"The default is every network, on port %d if that is free.", classroom.DefaultPort),
		example: `classroom("week3", listen("localhost:8000"))`,
	}, word{
		name: "link", topic: topic, params: "address", fn: optionOf[string]("link"),
		doc:     "Gives the public address of a proxy or tunnel that leads to a class, for its link and QR code.",
		example: `classroom("week3", listen("localhost:8000"), link("https://hub.example.edu/class"))`,
	}, word{
		name: "rehearse", topic: topic, params: "who",
		fn: func(who Subjects) (Option, error) {
			if who.agents.Agent == nil {
				return Option{}, errors.New("it takes simulated students, such as subjects(30, reader())")
			}
			return Option{"rehearse", who.agents}, nil
		},
		doc:     "Fills a class with simulated students, and stores nothing. With more seats than students, you can join on your own phone.",
		example: rehearsed + `ccei(class)`,
	}, word{
		name: "reopen", topic: topic, fn: switchOf("reopen"),
		doc:     "Lets a class that has ended go on, under the same link, for unfinished students and free seats.",
		example: `classroom("week3", seats(32), reopen())`,
	}, word{
		name: "payments", topic: topic, params: "t", fn: classroom.Payments,
		doc: "Draws a paying round for each subject: the one that a student's own page shows. " +
			"The portfolio task pays what asset A or B gave, by a coin. The hotel game pays 1 if the round was won.",
		example: rehearsed + `payments(class)`,
	}, word{
		name: "me", topic: topic, fn: func() Subjects { return Subjects{people: (*cell).playAlone} },
		doc:     "You, as the only subject, answering in the cell's input box. Type stop to end early with what you have played.",
		example: `you := me() // then: mine := play(portfolio(rounds(10)), you)`,
	})
}

func onlySeed(options []Option) error {
	for _, o := range options {
		if o.name != "seed" {
			return fmt.Errorf("%s(...) is for language models; with people, play takes only seed", o.name)
		}
	}
	return nil
}

func (c *cell) playAlone(game lab.Game, options []Option) (*table.Table, error) {
	if err := onlySeed(options); err != nil {
		return nil, err
	}
	ctx, release := c.host.Catch()
	defer release()
	return classroom.Solo(ctx, game, seedOf(options), classroom.Terminal{
		Show: func(text string) { c.host.Display("", Bundle{"text/plain": text}) }, Ask: c.host.Input,
	})
}

// A lesson is a class as the teacher has asked for it.
type lesson struct {
	classroom.Settings
	address, link string
}

func newClassroom(name string, options ...Option) (Subjects, error) {
	l := lesson{address: setting(options, "listen", ""), link: strings.TrimSuffix(setting(options, "link", ""), "/"), Settings: classroom.Settings{
		Name: name, Seats: setting(options, "seats", 0), Reopen: setting(options, "reopen", false), Rehearsal: setting(options, "rehearse", lab.Subjects{}),
	}}
	if setting(options, "seats", 1) < 1 {
		return Subjects{}, fmt.Errorf("a class has 1 to %d seats, not %d", classroom.MaxSeats, l.Seats)
	}
	if u, err := url.Parse(l.link); l.link != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return Subjects{}, fmt.Errorf("a link starts with https:// or http:// and a host, unlike %q", l.link)
	}
	return Subjects{people: l.teach}, nil
}

// For a while after a class, its server goes on showing students their results, unless another class needs its place.
var lingering atomic.Pointer[classroom.Server]

const (
	linger        = 15 * time.Minute
	shutdownGrace = 700 * time.Millisecond
)

func (l lesson) teach(c *cell, game lab.Game, options []Option) (*table.Table, error) {
	err := onlySeed(options)
	var kept *store.Store
	if l.Rehearsal.Agent == nil && err == nil {
		kept, err = c.store()
	}
	if err != nil {
		return nil, err
	}
	l.Seed = seedOf(options)
	class, err := classroom.Open(c.ctx, game, l.Settings, kept)
	if err != nil {
		return nil, err
	}
	if !class.Over() {
		if err := l.hold(c, class); err != nil {
			return nil, err
		}
	}
	if err := class.End(); err != nil {
		return nil, err
	}
	t, err := class.Table()
	if err == nil && kept != nil {
		c.host.Display("", Bundle{"text/plain": class.Summary()})
	}
	return t, err
}

// hold serves the class until all have finished or the teacher interrupts.
func (l lesson) hold(c *cell, class *classroom.Class) error {
	if last := lingering.Swap(nil); last != nil {
		last.Close()
	}
	ctx, release := c.host.Catch()
	defer release()
	server, err := class.Listen(l.address)
	if err != nil {
		return err
	}
	after := time.Duration(0)
	defer func() {
		if after == 0 {
			server.Close()
		} else {
			lingering.Store(server)
			time.AfterFunc(after, server.Close)
		}
	}()
	wipe, err := c.showClass(l, server, class)
	if err != nil {
		return err
	}
	defer wipe()
	// Jupyter also interrupts just before it restarts or stops a kernel. Then the whole cell ends, and the class stays open for the next run.
	if class.Wait(ctx); !class.Over() {
		select {
		case <-c.ctx.Done():
		case <-time.After(shutdownGrace):
		}
	}
	if c.ctx.Err() == nil && class.Progress().Answers > 0 {
		after = linger
	}
	return c.ctx.Err()
}
