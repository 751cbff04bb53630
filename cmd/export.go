package cmd

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"credence/query/export"
	"credence/schema"
)

var exportCommand = &command{
	name:    "export",
	summary: "Write stored results in the formats of other programs",
	help:    `Output goes to stdout, to the file that -o names, or with --all into --dir.`,
	examples: `credence export alignment --method reference --family sh2 -o sh2.aln
credence export structures --method viterbi --family sh2 --pair 1shba,1lkka -o pair.pdb`,
}

// selectionFlags name one stored alignment, or that of every family.
type selectionFlags struct {
	export.Selection
	all         bool
	calibration func() (export.Calibration, error)
}

func defineSelectionFlags(flags *pflag.FlagSet) *selectionFlags {
	s := &selectionFlags{}
	flags.StringVar(&s.Method, "method", "", "the `METHOD` whose alignment to take (required)")
	flags.StringVar(&s.Family, "family", "", "the family, pair list or search `NAME`, if the method has several")
	flags.BoolVar(&s.all, "all", false, "every family that the method has, into --dir")
	flags.StringSliceVar(&s.Pair, "pair", nil, "only the two proteins `A,B`")
	s.calibration = defineCalibration(flags)
	return s
}

func defineCalibration(flags *pflag.FlagSet) func() (export.Calibration, error) {
	raw := flags.Bool("raw", false, "take the method's own posteriors, not calibrated confidence")
	always := flags.Bool("calibrated", false, "always use calibrated confidence, and fail if the method has no calibration map")
	return func() (export.Calibration, error) {
		switch {
		case *raw && *always:
			return 0, misuse("give --raw or --calibrated, not both")
		case *raw:
			return export.Never, nil
		case *always:
			return export.Always, nil
		}
		return export.WhereMapped, nil
	}
}

// withFamilies opens the database, and calls use with the selection, or with one for each family.
func (env *environment) withFamilies(ctx context.Context, s export.Selection, all bool, use func(*schema.DB, export.Selection) error) error {
	if all && (s.Family != "" || s.Pair != nil) {
		return misuse("--all takes every family whole, and goes with neither --family nor --pair")
	}
	return env.withDB(ctx, schema.ReadOnly, func(db *schema.DB) error {
		if !all {
			return use(db, s)
		}
		families, err := export.Families(ctx, db, s.Method)
		if err != nil {
			return err
		}
		env.warnOfGaps(ctx, schema.Basis{Tables: []string{"output"}, Methods: []string{s.Method}})
		return env.forEach(ctx, families, func(family string) error {
			return use(db, export.Selection{Method: s.Method, Family: family})
		})
	})
}

// withAlignments loads each selected alignment, and keeps the database open while use runs.
func (env *environment) withAlignments(ctx context.Context, s *selectionFlags, use func(*schema.DB, *export.Alignment) error) error {
	calibration, err := s.calibration()
	switch {
	case err != nil:
		return err
	case s.Method == "":
		return misuse("--method is required")
	case s.Pair != nil && len(s.Pair) != 2:
		return misuse("--pair takes two names with a comma between them")
	}
	for k, name := range s.Pair {
		s.Pair[k] = strings.TrimSpace(name)
	}
	return env.withFamilies(ctx, s.Selection, s.all, func(db *schema.DB, one export.Selection) error {
		al, err := env.loadAlignment(ctx, db, one, calibration)
		if err != nil {
			return err
		}
		if !s.all {
			env.warnOfGaps(ctx, schema.AlignmentBasis(s.Method, al.Collection.Name, al.Calibrated))
		}
		return use(db, al)
	})
}

// loadAlignment loads an alignment, calibrates it, and warns of what makes its confidence doubtful.
func (env *environment) loadAlignment(ctx context.Context, db *schema.DB, s export.Selection, when export.Calibration) (*export.Alignment, error) {
	al, err := export.Load(ctx, db, s)
	if err != nil {
		return nil, err
	}
	warning, err := al.Calibrate(ctx, db, when)
	if warning != "" {
		env.warn("warning: %s: %s", al.Collection.Name, warning)
	}
	if al.Unconverged {
		env.warnUnconverged(s.Method, al.Collection)
	}
	return al, err
}

func (env *environment) warnUnconverged(method string, family schema.Collection) {
	env.warn("warning: the %s run on %s did not converge; `credence query convergence` shows how near it came", method, family.Name)
}
