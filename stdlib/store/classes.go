package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

const classSchema = `
CREATE TABLE IF NOT EXISTS classes (
	name TEXT PRIMARY KEY, source TEXT NOT NULL, code TEXT NOT NULL, settings TEXT NOT NULL,
	port INTEGER NOT NULL, opened INTEGER NOT NULL, ended INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS students (
	class TEXT NOT NULL, seat INTEGER NOT NULL, secret TEXT NOT NULL, nickname TEXT NOT NULL,
	PRIMARY KEY (class, seat));
CREATE TABLE IF NOT EXISTS class_answers (
	class TEXT NOT NULL, seat INTEGER NOT NULL, step INTEGER NOT NULL,
	view TEXT NOT NULL, answer TEXT NOT NULL, millis REAL NOT NULL, time INTEGER NOT NULL,
	PRIMARY KEY (class, seat, step))`

// A Class is one occasion on which students played.
type Class struct {
	Name, Source string
	Code         string            // in its link
	Settings     map[string]string // of its game
	Port         int               // where it was last served
	Opened       time.Time
	Ended        time.Time // zero while it is open
}

// A Student is a taken seat.
type Student struct {
	Seat     int
	Secret   string // a hash of it
	Nickname string
	Answers  []ClassAnswer
}

// A ClassAnswer is one decision, with what the student saw.
type ClassAnswer struct {
	View   string // as JSON
	Values []float64
	Millis float64
}

// EnsureClass adds a class unless there is one of its name, and returns the one that is stored.
func (s *Store) EnsureClass(c Class) (Class, error) {
	settings, err := json.Marshal(c.Settings)
	if err == nil {
		err = s.ensure(classSchema)
	}
	if err != nil {
		return c, err
	}
	stored := Class{Name: c.Name}
	var opened, ended int64
	var text string
	err = s.write(func(tx *tx) error {
		if err := tx.exec("INSERT OR IGNORE INTO classes VALUES (?, ?, ?, ?, 0, ?, 0)", c.Name, c.Source, c.Code, string(settings), c.Opened.Unix()); err != nil {
			return err
		}
		// Until somebody has answered, the teacher may still change the game.
		if err := tx.exec("UPDATE classes SET settings = ?1, opened = ?2 WHERE name = ?3 AND NOT EXISTS (SELECT 1 FROM class_answers WHERE class = ?3)",
			string(settings), c.Opened.Unix(), c.Name); err != nil {
			return err
		}
		return tx.scan("SELECT source, code, settings, port, opened, ended FROM classes WHERE name = ?", []any{c.Name},
			&stored.Source, &stored.Code, &text, &stored.Port, &opened, &ended)
	})
	if err != nil {
		return c, err
	}
	if stored.Opened = time.Unix(opened, 0); ended != 0 {
		stored.Ended = time.Unix(ended, 0)
	}
	return stored, json.Unmarshal([]byte(text), &stored.Settings)
}

// UpdateClass keeps a class's port and its end.
func (s *Store) UpdateClass(c Class) error {
	return s.writeOne("UPDATE classes SET port = ?, ended = ? WHERE name = ?", c.Port, max(c.Ended.Unix(), 0), c.Name)
}

// AddStudent keeps a student, without answers. A seat can be taken only once.
func (s *Store) AddStudent(class string, student Student) error {
	return s.writeOne("INSERT INTO students VALUES (?, ?, ?, ?)", class, student.Seat, student.Secret, student.Nickname)
}

// AddAnswer keeps a student's answer number step, from 0. A step can be answered only once.
func (s *Store) AddAnswer(class string, seat, step int, a ClassAnswer) error {
	values, err := json.Marshal(a.Values)
	if err != nil {
		return err
	}
	return s.writeOne("INSERT INTO class_answers VALUES (?, ?, ?, ?, ?, ?, ?)", class, seat, step, a.View, string(values), a.Millis, time.Now().UnixMilli())
}

func (s *Store) writeOne(statement string, args ...any) error {
	return s.write(func(tx *tx) error {
		return tx.exec(statement, args...)
	})
}

// Students returns a class's students with their answers, both in order.
func (s *Store) Students(ctx context.Context, class string) ([]Student, error) {
	var students []Student
	err := s.query(ctx, `SELECT s.seat, secret, nickname, step, view, answer, millis FROM students s
		LEFT JOIN class_answers a ON a.class = s.class AND a.seat = s.seat WHERE s.class = ? ORDER BY s.seat, step`, []any{class},
		func(rows *sql.Rows) error {
			var (
				student      Student
				step         sql.Null[int]
				view, values sql.NullString
				millis       sql.NullFloat64
			)
			if err := rows.Scan(&student.Seat, &student.Secret, &student.Nickname, &step, &view, &values, &millis); err != nil {
				return err
			}
			if len(students) == 0 || students[len(students)-1].Seat != student.Seat {
				students = append(students, student)
			}
			last := &students[len(students)-1]
			if !step.Valid {
				return nil
			}
			if step.V != len(last.Answers) {
				return fmt.Errorf("the store lacks answer %d of seat %d in class %q; restore it from a copy", len(last.Answers)+1, last.Seat+1, class)
			}
			last.Answers = append(last.Answers, ClassAnswer{View: view.String, Millis: millis.Float64})
			return json.Unmarshal([]byte(values.String), &last.Answers[step.V].Values)
		})
	return students, err
}
