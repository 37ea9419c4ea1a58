package persuasion

import (
	"bufio"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/silicus-lab/silicus/internal/testenv"
)

func reading(reply string) string {
	goes, err := ReadReply(reply)
	if err != nil {
		return "none"
	}
	return either(goes, "go", "stay")
}

func TestSharedReplies(t *testing.T) {
	file := must(os.Open(testenv.Path("testdata", "replies.jsonl")))
	defer file.Close()
	cases := 0
	for lines := bufio.NewScanner(file); lines.Scan(); {
		var c struct {
			ID, Task, Reply string
			Expect          any
		}
		if err := json.Unmarshal(lines.Bytes(), &c); err != nil {
			t.Fatal(err)
		}
		if c.Task != "go" {
			continue
		}
		cases++
		if got, want := reading(c.Reply), map[any]string{true: "go", false: "stay", nil: "none"}[c.Expect]; got != want {
			t.Errorf("%s: read %s, want %s", c.ID, got, want)
		}
	}
	if cases == 0 {
		t.Error("no cases")
	}
}

// ownReplies gives each reply of a file with the readings that it allows.
func ownReplies(file string) (cases [][2]string) {
	var allowed string
	for line := range strings.Lines(string(must(os.ReadFile(file)))) {
		if line = strings.TrimSuffix(line, "\n"); strings.HasPrefix(line, "== ") {
			allowed = line[3:]
		} else if line != "" && allowed != "" {
			cases = append(cases, [2]string{strings.ReplaceAll(line, `\n`, "\n"), allowed})
		}
	}
	return cases
}

// No reply may be misread, and nine in ten of a file's ordinary ones must be read.
func TestOwnReplies(t *testing.T) {
	for _, file := range must(filepath.Glob("testdata/replies*.txt")) {
		cases, ordinary, unread := ownReplies(file), 0, []string{}
		for _, c := range cases {
			got := reading(c[0])
			if got != "none" && !strings.Contains(c[1], got) {
				t.Errorf("%s: %q: read %s, want %s", file, c[0], got, c[1])
			}
			if !strings.Contains(c[1], "none") {
				if ordinary++; got == "none" {
					unread = append(unread, c[0])
				}
			}
		}
		report := t.Logf
		if len(unread)*10 > ordinary {
			report = t.Errorf
		}
		report("%s: %d replies, %d ordinary, of which %d unread: %q", file, len(cases), ordinary, len(unread), unread)
	}
}

// No review states a decision of the player's, so one that is quoted ahead of the answer must never flip it.
func TestQuotedReviewsDoNotFlipTheAnswer(t *testing.T) {
	hotels, _ := realData()
	liked, disliked := must(hotels.Strings("liked")), must(hotels.Strings("disliked"))
	unread, all := 0, 0
	for i := 0; i < len(liked); i += 5 {
		answer, want := either(i%2 == 0, "Go", "Don't Go"), either(i%2 == 0, "go", "stay")
		all++
		review := "Liked: " + liked[i] + "\nDisliked: " + disliked[i]
		bare, labelled := reading(review+"\n\n"+answer), reading(review+"\nThat is the review.\n\nDecision: "+answer)
		if labelled == "none" {
			unread++
		}
		if bare != "none" && bare != want || labelled != "none" && labelled != want {
			t.Errorf("review in row %d: read %s and %s", i, bare, labelled)
		}
	}
	if unread*20 > all {
		t.Errorf("%d of %d unread", unread, all)
	}
}

func FuzzReadReply(f *testing.F) {
	for _, c := range ownReplies("testdata/replies.txt")[:40] {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, reply string) {
		got := reading(reply)
		if padded := reading("\n " + reply + " \n"); padded != got {
			t.Errorf("%q reads %s, but %s with space around it", reply, got, padded)
		}
		_, _ = readTags(reply)
		if rating, err := readRating(reply); err == nil && !(rating >= 0 && rating <= 100) {
			t.Errorf("%q rates %v", reply, rating)
		}
	})
}
