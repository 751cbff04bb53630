// Package fixedseed makes the property tests of a package that imports it
// repeat. `go test -rapid.seed 0` tries new cases.
package fixedseed

import (
	"flag"

	_ "pgregory.net/rapid" // defines the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
