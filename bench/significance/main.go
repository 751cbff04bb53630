// Command significance fits what a search says of its hits, and grades it.
// bench/significance-fit.sh and bench/significance.sh run it.
//
//	significance collect DOMAINS.tsv DB SPLIT QUERIES OUT  searches the training domains with those of train or valid
//	significance fit TRAINING VALIDATION                   prints the parameters that those searches give
//	significance targets DB NAMES FOLDER                   writes made-up, homologous and joined targets
//	significance report DOMAINS.tsv DB PATTERN...          grades the stored searches whose names match each
//	significance domains DOMAINS.tsv DB ALONE JOINED       compares two searches' domains
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"strconv"
	"strings"

	"credence/schema"
)

func main() {
	log.SetFlags(0)
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

var errUsage = errors.New("`go doc ./bench/significance` shows the usage")

func run(ctx context.Context, args []string) error {
	switch {
	case len(args) < 3:
		return errUsage
	case args[0] == "fit":
		return printFit(args[1], args[2])
	case args[0] == "targets" && len(args) == 4:
		names, err := os.ReadFile(args[2])
		if err != nil {
			return err
		}
		return withDatabase(ctx, args[1], func(db *schema.DB) error { return writeTargets(ctx, db, strings.Fields(string(names)), args[3]) })
	}
	labels, err := readLabels(args[1])
	if err != nil {
		return err
	}
	return withDatabase(ctx, args[2], func(db *schema.DB) (err error) {
		r := reporter{db, map[string]label{}, os.Stdout}
		for _, l := range labels {
			r.labels[l.name] = l
		}
		switch rest := args[3:]; {
		case args[0] == "collect" && len(rest) == 3:
			count, err := strconv.Atoi(rest[1])
			if err != nil {
				return err
			}
			return collect(ctx, db, labels, rest[0], count, rest[2])
		case args[0] == "domains" && len(rest) == 2:
			return r.compareDomains(ctx, rest[0], rest[1])
		case args[0] == "report":
			for _, search := range rest {
				err = cmp.Or(err, r.report(ctx, search))
			}
			return err
		}
		return errUsage
	})
}

func withDatabase(ctx context.Context, path string, use func(*schema.DB) error) error {
	db, err := schema.Open(ctx, path, schema.ReadOnly)
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

func printFit(trainingPath, validationPath string) error {
	training, errA := readRecords(trainingPath)
	validation, errB := readRecords(validationPath)
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	p, err := fit(training, validation)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(p)
}
