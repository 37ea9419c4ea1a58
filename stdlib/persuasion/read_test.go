package persuasion

import (
	"bufio"
	"encoding/json"
	"os"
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

// ownReplies gives each reply of testdata/replies.txt with the readings that it allows.
func ownReplies() (cases [][2]string) {
	var allowed string
	for line := range strings.Lines(string(must(os.ReadFile("testdata/replies.txt")))) {
		if line = strings.TrimSuffix(line, "\n"); strings.HasPrefix(line, "== ") {
			allowed = line[3:]
		} else if line != "" && allowed != "" {
			cases = append(cases, [2]string{strings.ReplaceAll(line, `\n`, "\n"), allowed})
		}
	}
	return cases
}

func TestOwnReplies(t *testing.T) {
	for _, c := range ownReplies() {
		if got := reading(c[0]); !strings.Contains(c[1], got) {
			t.Errorf("%q: read %s, want %s", c[0], got, c[1])
		}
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
		if got := reading("The guest wrote this. " + liked[i] + "\n" + disliked[i] + "\n\n" + answer); got == "none" {
			unread++
		} else if got != want {
			t.Errorf("review in row %d: read %s", i, got)
		}
	}
	if unread*100 > all {
		t.Errorf("%d of %d unread", unread, all)
	}
}

func FuzzReadReply(f *testing.F) {
	for _, c := range ownReplies()[:40] {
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
