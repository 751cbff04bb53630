package mcmc

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"credence/compute"
	"credence/compute/mcmc/chains"
	"credence/schema"
)

// Finish cuts the requests of interrupted runs down to the steps that they have taken, and
// returns them. It takes every such run, or only those of one tag or of some families.
func Finish(tx *schema.Tx, tag *string, families []schema.Collection) (requests []compute.Request, err error) {
	type unfinished struct {
		tag, family, settings string
		state                 []byte
	}
	runs, err := schema.Select(tx.Context(), tx, func(u *unfinished) schema.Fields { return schema.Fields{&u.tag, &u.family, &u.settings, &u.state} }, `
		SELECT r.tag, c.name, r.settings, k.state
		FROM mcmc_checkpoint k JOIN result r ON r.id = k.result_id JOIN collection c ON c.id = r.collection_id
		WHERE NOT k.final AND r.tag = ifnull(?, r.tag) ORDER BY 1, 2`, tag)
	if err != nil {
		return nil, err
	}
	for _, family := range families {
		if !slices.ContainsFunc(runs, func(u unfinished) bool { return u.family == family.Name }) {
			return nil, fmt.Errorf("%s has no interrupted run; `credence query convergence` lists the runs", family.Name)
		}
	}
	for _, u := range runs {
		if families != nil && !slices.ContainsFunc(families, func(c schema.Collection) bool { return c.Name == u.family }) {
			continue
		}
		request := compute.Request{Stage: Stage, Tag: u.tag}
		if request.Collection, err = schema.LookupCollection(tx.Context(), tx, u.family); err != nil {
			return nil, err
		}
		if request.Settings, err = shortened(u.settings, u.state); err != nil {
			return nil, fmt.Errorf("%s: %w", u.family, err)
		}
		if err := compute.Amend(tx, request); err != nil {
			return nil, err
		}
		requests = append(requests, request)
	}
	if requests == nil {
		return nil, errors.New("no run of the sampler is interrupted; `credence query convergence` lists the runs")
	}
	return requests, nil
}

func shortened(stored string, state []byte) (string, error) {
	settings, err := compute.DecodeSettings[Settings](stored)
	if err != nil {
		return "", err
	}
	if settings.Protocol, err = chains.Shortened(state); err != nil {
		return "", err
	}
	text, err := json.Marshal(settings)
	return string(text), err
}
