package tablefile_test

import (
	"context"
	"fmt"

	"github.com/silicus-lab/silicus/stdlib/tablefile"
)

func Example() {
	file := "Week 3\n\nID;Payment\n1;12,5\n2;8\n"
	t, err := tablefile.Read(context.Background(), []byte(file), "week3.csv", tablefile.Options{
		Columns: []tablefile.Mapping{{To: "subject", From: "ID"}},
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(t)
	// Output:
	// subject  Payment
	//       1     12.5
	//       2      8.0
	// From: week3.csv.
}
