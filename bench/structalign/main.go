// Command structalign measures the TM-score and the structure aligner beside
// TM-align on a list of SCOPe pairs, and the multiple aligner on HOMSTRAD.
//
//	CREDENCE_DATA=~/data go run ./bench/structalign -pairs test-similar
//	CREDENCE_DATA=~/data go run ./bench/structalign -families
package main

import (
	"flag"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	list := flag.String("pairs", "valid", "the `name` of a pair list")
	every := flag.Int("every", 1, "use only every `n`th pair or family")
	peer := flag.Bool("peer", true, "run TMalign too")
	families := flag.Bool("families", false, "align HOMSTRAD's families instead of pairs")
	first := flag.Int("first", 0, "start at family `n`, counting from 0")
	flag.Parse()
	data := os.Getenv("CREDENCE_DATA")
	if data == "" {
		log.Print("skipped: CREDENCE_DATA is not set")
		return
	}
	var err error
	if *families {
		err = compareFamilies(os.Stdout, data, *first, *every)
	} else {
		err = comparePairs(os.Stdout, data, *list, *every, *peer)
	}
	if err != nil {
		log.Fatal(err)
	}
}
