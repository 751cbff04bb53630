package cmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"credence/compute"
	"credence/schema"
)

// requestFlags are the flags that every stage's command has.
type requestFlags struct {
	run      *runFlags
	families []string
	tag      string
	replace  bool
}

func defineRequestFlags(flags *pflag.FlagSet) *requestFlags {
	f := &requestFlags{}
	flags.StringVar(&f.tag, "tag", "", "store the run beside the first, with :`TAG` after its methods' names")
	flags.BoolVar(&f.replace, "replace", false, "delete results that have other settings")
	f.run = defineRunFlags(flags)
	return f
}

// withFamilies adds --family.
func (f *requestFlags) withFamilies(flags *pflag.FlagSet) *requestFlags {
	flags.StringSliceVar(&f.families, "family", nil, "only these `FAMILIES`, separated by commas")
	return f
}

// requestSpec is what a stage's command asks for.
type requestSpec struct {
	stage       *compute.Stage
	settings    any // the stage's own type, which is stored as JSON; nil if it has none
	attachments [][]byte
	subject     string
	// collections returns what the request covers, and may create it. If it is
	// nil, that is the families of --family, or else everything.
	collections func(tx *schema.Tx) ([]schema.Collection, error)
}

// isWord reports whether text has only letters, digits and some further characters.
func isWord(text, further string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune(further, r)
	})
}

func (f *requestFlags) check() error {
	if !isWord(f.tag, "._+-") {
		return misuse("--tag may hold only letters, digits and . _ + -")
	}
	if f.families != nil && len(f.families) == 0 {
		return misuse("--family needs a name")
	}
	return nil
}

// request remembers a request and computes what it needs.
func (env *environment) request(ctx context.Context, f *requestFlags, spec requestSpec) error {
	if err := f.check(); err != nil {
		return err
	}
	return env.compute(ctx, f.run, f.replace, func(tx *schema.Tx) ([]compute.Request, error) { return remember(tx, f, spec) })
}

func remember(tx *schema.Tx, f *requestFlags, spec requestSpec) ([]compute.Request, error) {
	if spec.collections == nil {
		spec.collections = f.namedFamilies
	}
	collections, err := spec.collections(tx)
	if err != nil {
		return nil, err
	}
	settings := []byte("{}")
	if spec.settings != nil {
		if settings, err = json.Marshal(spec.settings); err != nil {
			return nil, err
		}
	}
	var requests []compute.Request
	for _, c := range collections {
		requests = append(requests, compute.Request{Stage: spec.stage, Tag: f.tag, Collection: c, Subject: spec.subject, Settings: string(settings)})
	}
	err = compute.RememberAll(tx, requests, f.replace, spec.attachments...)
	if conflict, ok := errors.AsType[*compute.SettingsError](err); ok {
		return nil, fmt.Errorf("%w\n--replace deletes %s; --tag keeps both; `credence compute` goes on with the stored settings", err, conflict.Lost)
	}
	return requests, err
}

// namedFamilies returns the families of --family, or the one zero collection that stands for all.
func (f *requestFlags) namedFamilies(tx *schema.Tx) ([]schema.Collection, error) {
	families := make([]schema.Collection, max(len(f.families), 1))
	for k, name := range f.families {
		var err error
		if families[k], err = schema.FindCollection(tx.Context(), tx, strings.TrimSpace(name), schema.Family); err != nil {
			return nil, err
		}
	}
	return families, nil
}
