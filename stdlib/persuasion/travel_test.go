package persuasion

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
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
