// Command classroom has 500 simulated phones play a class in a real silicus process, on loopback, and checks what it stored.
//
//	classroom SILICUS FOLDER
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/silicus-lab/silicus/stdlib/classroom/phonetest"
	"github.com/silicus-lab/silicus/stdlib/tablefile"
)

const students = 500

type trial struct {
	name, game string
	thinking   time.Duration // the longest pause before an answer
	killAfter  int64         // acknowledged answers, or 0
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: classroom SILICUS FOLDER")
	}
	fmt.Println("| 500 students | Answers | A second | Median | 95% within | Lost or repeated |\n| --- | ---: | ---: | ---: | ---: | ---: |")
	for _, t := range []trial{
		{"Portfolio, pauses of up to 1 s", "portfolio()", time.Second, 0},
		{"Portfolio, no pauses", "portfolio()", 0, 0},
		{"Hotels, no pauses", "persuasion()", 0, 0},
		{"Hotels, no pauses, `kill -9` midway", "persuasion()", 0, 25_000},
	} {
		dir, err := os.MkdirTemp(os.Args[2], "class")
		if err == nil {
			err = t.run(os.Args[1], dir)
		}
		if err != nil {
			log.Fatalf("%s: %v", t.name, err)
		}
	}
}

// teach runs the class's cell, and returns once it has shown the link.
func teach(silicus, dir string) (teacher *exec.Cmd, link string, err error) {
	teacher = exec.Command(silicus, "run", "class.go")
	teacher.Dir = dir
	out, err := teacher.StderrPipe()
	if err == nil {
		err = teacher.Start()
	}
	if err != nil {
		return nil, "", err
	}
	var said []string
	for lines := bufio.NewScanner(out); lines.Scan(); said = append(said, lines.Text()) {
		if link, ok := strings.CutPrefix(lines.Text(), "Join at "); ok {
			go func() { _, _ = io.Copy(io.Discard, out) }()
			return teacher, link, nil
		}
	}
	return nil, "", errors.Join(fmt.Errorf("the cell showed no link: %q", said), teacher.Wait())
}

func (t trial) run(silicus, dir string) error {
	cell := fmt.Sprintf(`save("class.csv", play(%s, classroom("load", seats(%d), listen("127.0.0.1:0"))))`, t.game, students)
	if err := os.WriteFile(filepath.Join(dir, "class.go"), []byte(cell), 0o644); err != nil {
		return err
	}
	teacher, link, err := teach(silicus, dir)
	if err != nil {
		return err
	}
	defer func() { _ = teacher.Process.Kill() }() // it has usually ended by itself

	var (
		playing, joining sync.WaitGroup
		acknowledged     atomic.Int64
		midway           = make(chan struct{})
		waits, failures  = make([][]time.Duration, students), make([]error, students)
		start            = time.Now()
	)
	joining.Add(students)
	for i := range students {
		playing.Go(func() {
			phone := phonetest.New(link)
			failures[i] = phone.Join(fmt.Sprint("s", i))
			joining.Done()
			joining.Wait()
			for failures[i] == nil && !phone.State.Done {
				time.Sleep(rand.N(t.thinking + 1))
				sent := time.Now()
				if failures[i] = answer(phone, i); failures[i] == nil {
					waits[i] = append(waits[i], time.Since(sent))
				}
				if acknowledged.Add(1) == t.killAfter {
					close(midway)
				}
			}
		})
	}
	if t.killAfter > 0 {
		<-midway
		_, _ = teacher.Process.Kill(), teacher.Wait() // Wait reports the signal
		again, _, err := teach(silicus, dir)
		if err != nil {
			return err
		}
		teacher = again
	}
	playing.Wait()
	took := time.Since(start)
	if err := errors.Join(failures...); err != nil {
		return err
	}
	if err := teacher.Wait(); err != nil {
		return err
	}
	wrong, err := verify(filepath.Join(dir, "class.csv"), waits)
	if err != nil {
		return err
	}
	all := slices.Sorted(slices.Values(slices.Concat(waits...)))
	ms := func(share float64) float64 { return all[int(share*float64(len(all)))].Seconds() * 1000 }
	fmt.Printf("| %s | %d | %.0f | %.1f ms | %.1f ms | %d |\n", t.name, len(all), float64(len(all))/took.Seconds(), ms(0.5), ms(0.95), wrong)
	if wrong > 0 {
		return errors.New("the table differs from what was acknowledged")
	}
	return nil
}

// stamp is a reaction time that tells which answer this is.
func stamp(student, step int) float64 { return float64(1000*student + step + 1) }

// answer repeats an answer while there is no connection, as the page does. After a lost answer the server would refuse the next.
func answer(phone *phonetest.Phone, student int) (err error) {
	values := []float64{float64(rand.N(2))}
	if phone.State.Game == "portfolio" {
		points := float64(rand.N(101))
		values = []float64{points, 100 - points}
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		err = phone.Answer(stamp(student, phone.State.Step), values...)
		if _, refused := errors.AsType[phonetest.Refusal](err); err == nil || refused {
			break
		}
	}
	return err
}

// verify counts the acknowledged answers that are not in the table exactly once, and the rows that nobody sent.
func verify(path string, acknowledged [][]time.Duration) (wrong int, err error) {
	t, err := tablefile.Load(context.Background(), path, tablefile.Options{})
	if err != nil {
		return 0, err
	}
	stamps, err := t.Floats("ms")
	surplus := map[float64]int{}
	for _, s := range stamps {
		surplus[s]++
	}
	for student, answers := range acknowledged {
		for step := range answers {
			surplus[stamp(student, step)]--
		}
	}
	for _, n := range surplus {
		wrong += max(n, -n)
	}
	return wrong, err
}
