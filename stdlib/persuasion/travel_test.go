package persuasion

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/silicus-lab/silicus/internal/testenv"
	"github.com/silicus-lab/silicus/stdlib/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func dataFile(name string) []byte {
	data := must(os.ReadFile(filepath.Join(testenv.Data(), "persuasion", name)))
	if strings.HasSuffix(name, ".gz") {
		return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(data)))))
	}
	return data
}

var realData = sync.OnceValues(func() (hotels, people *table.Table) {
	folder, archive := fstest.MapFS{}, tar.NewReader(bytes.NewReader(dataFile("game_reviews.tar.gz")))
	for h, err := archive.Next(); err == nil; h, err = archive.Next() {
		if h.Typeflag == tar.TypeReg {
			folder[h.Name] = &fstest.MapFile{Data: must(io.ReadAll(archive))}
		}
	}
	hotels = must(ReadPublished(folder, dataFile("EFs_by_GPT35.csv.gz"), dataFile("baseline_proba2go.txt")))
	return hotels, must(ReadTravel(dataFile("games_clean_Y.csv.gz"), hotels, table.Origin{Source: "travel-b"}))
})

func sum(t *table.Table, column string) (total float64) {
	for _, v := range must(t.Floats(column)) {
		total += v
	}
	return total
}

func TestTravelLog(t *testing.T) {
	hotels, people := realData()
	if hotels.Len() != 7476 || people.Len() != 15625 || sum(people, "quit") != 976 {
		t.Errorf("%d reviews, %d choices, %v quits", hotels.Len(), people.Len(), sum(people, "quit"))
	}
	if shown := must(Reviews(people)); shown.Source != Published {
		t.Errorf("the features are %s", shown.Source)
	}
}

func TestReplayGivesEveryLoggedReview(t *testing.T) {
	_, people := realData()
	if agree := sum(must(Replay(t.Context(), people)), "agrees"); agree != 15625 {
		t.Errorf("%v rows agree", agree)
	}
	wrong := Expert{Name: "BestIfWent", Tree: must(Leaf("worst"))}
	if agree := sum(must(Replay(t.Context(), people, wrong)), "agrees"); agree > 12000 {
		t.Errorf("%v rows agree with a wrong expert", agree)
	}
	_, err := Replay(t.Context(), people.Take([]int{0, 2}))
	wantError(t, err, "whole games")
}

// The logs of travel-a differ from travel-b's only in their experts' ids.
func TestTravelAExperts(t *testing.T) {
	hotels, _ := realData()
	log := strings.NewReplacer(",132,0,", ",3,0,", ",132,1,", ",59,1,").Replace(string(dataFile("games_clean_Y.csv.gz")))
	names := must(must(ReadTravel([]byte(log), hotels, table.Origin{Source: "a"})).Strings("expert"))
	if names[0] != "SendBestOrWorst" || names[10] != "PrevPoints" {
		t.Error(names[:11])
	}
}

func TestFeatureSources(t *testing.T) {
	hotels, people := realData()
	bots := play(Settings{}, 2, Reader())
	both := table.Stack(bots, people.Take([]int{0, 1}), bots.Take([]int{3}))
	_, err := Reviews(both)
	wantError(t, err, "cannot be mixed")

	computed := must(WithText(must(Retag(both, func(c *Catalogue) (*Catalogue, error) { return c.Computed(), nil }))))
	shown, liked, disliked := must(Reviews(computed)), must(computed.Strings("liked")), must(computed.Strings("disliked"))
	for row := range liked {
		if f, chance := Analyse(liked[row], disliked[row]); f != shown.Features[row] || chance != shown.Chance[row] {
			t.Fatalf("row %d has features of another review", row)
		}
	}
	if shown.Source != Computed || !slices.Equal(must(computed.Strings("review")), must(both.Strings("review"))) {
		t.Error("the rows or the source changed")
	}
	_, err = WithHotels(bots, hotels)
	wantError(t, err, "hotels that were played on")
}
