package classroom

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/store"
	"github.com/silicus-lab/silicus/stdlib/work"
)

func (c *Class) rehearsing() bool { return c.settings.Rehearsal.Agent != nil }

// rehearse has the simulated students join and answer as others do.
func (c *Class) rehearse(ctx context.Context) error {
	students := make([]*student, c.settings.Rehearsal.N)
	for i := range students {
		var err error
		if students[i], err = c.join(rand.Text(), fmt.Sprint("Simulated ", i+1)); err != nil {
			return err
		}
	}
	return work.Each(ctx, len(students), func(ctx context.Context, i int) error {
		s := students[i]
		return c.settings.Rehearsal.Agent.Play(ctx, &lab.Run{Seed: c.settings.Seed}, c.seats[i], seatedSession{s.session, c, s})
	})
}

// A seatedSession sends its answers through the class.
type seatedSession struct {
	lab.Session
	class   *Class
	student *student
}

func (s seatedSession) Answer(a lab.Answer) error {
	_, err := s.class.answer(s.student, reply{len(s.student.Answers), s.student.mark(), a})
	return err
}

// forgetful is a rehearsal's journal.
type forgetful struct{}

func (forgetful) EnsureClass(c store.Class) (store.Class, error)            { return c, nil }
func (forgetful) UpdateClass(store.Class) error                             { return nil }
func (forgetful) AddStudent(string, store.Student) error                    { return nil }
func (forgetful) AddAnswer(string, int, int, store.ClassAnswer) error       { return nil }
func (forgetful) Students(context.Context, string) ([]store.Student, error) { return nil, nil }
