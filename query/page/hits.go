package page

import (
	_ "embed" // for the page's parts
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"credence/internal/align"
	"credence/internal/english"
	"credence/query/export"
	"credence/query/figure/chart"
	"credence/query/tabular"
)

var (
	//go:embed hits.html
	hitsMarkup string
	//go:embed hits.css
	hitsStyle string
)

// targetView is one target's section of the page.
type targetView struct {
	Name, Description string
	Facts             []string
	Doubt             string
	Ticks             []stretch
	States, Domains   []stretch
	Hits              []hitView
}

// stretch is a run of the target's residues, in per cent of its length.
type stretch struct {
	Left, Width  string
	Class, Label string
}

type hitView struct {
	Rank                            int
	Name, Description               string
	Probability, EValue, ExpectedTM string
	Facts                           []string
	Doubt                           string
	Open, Improbable                bool
	Span                            stretch
	Bar                             []stretch
	Blocks                          []block
}

// block is ten columns of an alignment. Blocks wrap as words do.
type block struct {
	TargetAt, TemplateAt int // the first residue, from 1; 0 if there is none
	TargetStates, Target []run
	Template, States     []run
}

// run is text of one colour.
type run struct{ Class, Text string }

// A page has thousands of runs and stretches, which a template would take ten times as long to write.

func runsHTML(runs []run) template.HTML {
	var b strings.Builder
	for _, r := range runs {
		if text := template.HTMLEscapeString(r.Text); r.Class == "" {
			b.WriteString(text)
		} else {
			b.WriteString(`<span class="` + r.Class + `">` + text + `</span>`)
		}
	}
	return template.HTML("<div>" + b.String() + "</div>")
}

func stretchesHTML(all []stretch) template.HTML {
	var b strings.Builder
	for _, s := range all {
		label, title := template.HTMLEscapeString(s.Label), ""
		if label != "" {
			title = ` title="` + label + `"`
		}
		b.WriteString(`<span class="` + s.Class + `" style="left:` + s.Left + `;width:` + s.Width + `"` + title + `>` + label + `</span>`)
	}
	return template.HTML(b.String())
}

// confidenceSteps is how many colours stand for confidence.
const confidenceSteps = 20

func confidenceClass(p float64) string {
	if math.IsNaN(p) {
		return "unknown"
	}
	return "c" + strconv.Itoa(min(int(p*confidenceSteps), confidenceSteps-1))
}

func confidenceStyle() string {
	rules := fmt.Sprintf(".unknown { background: %s; }\n", hexColour(math.NaN()))
	for step := range confidenceSteps {
		p, letters := (float64(step)+0.5)/confidenceSteps, ""
		if p < chart.LightLettersBelow {
			letters = " color: #fff;"
		}
		rules += fmt.Sprintf(".%s { background: %s;%s }\n", confidenceClass(p), hexColour(p), letters)
	}
	return rules
}

// stateClass sorts DSSP's states into three.
func stateClass(state byte) string {
	switch state {
	case 'H', 'G', 'I':
		return "helix"
	case 'E', 'B':
		return "strand"
	}
	return ""
}

func newStretch(from, to, length int, class, label string) stretch {
	percent := func(n int) string { return fmt.Sprintf("%.2f%%", 100*float64(n)/float64(length)) }
	return stretch{percent(from), percent(to - from), class, label}
}

// stretches joins neighbouring residues of one class, and leaves out those that have none.
func stretches(classes []string) (all []stretch) {
	from := 0
	for i, class := range classes {
		if i+1 < len(classes) && classes[i+1] == class {
			continue
		}
		if class != "" {
			all = append(all, newStretch(from, i+1, len(classes), class, ""))
		}
		from = i + 1
	}
	return all
}

func number(format string, x float64) string {
	if math.IsNaN(x) {
		return "–"
	}
	return fmt.Sprintf(format, x)
}

func newTargetView(t *export.Hits) targetView {
	length := len(t.Target.Sequence)
	v := targetView{Name: tabular.Visible(t.Target.Name), Description: tabular.Visible(t.Description), Facts: []string{
		english.Count(length, "residue"),
		fmt.Sprintf("%s among %s of %s", english.Count(len(t.Hits), "hit"), english.Count(t.Templates, "template"), tabular.Visible(t.Library)),
	}}
	if t.Depth > 0 {
		v.Facts = append(v.Facts, fmt.Sprintf("profile depth %.1f", t.Depth))
	}
	const mostTicks = 7
	step := 10
	for k := 0; length/step > mostTicks; k++ {
		step = step * []int{4, 5, 4}[k%3] / 2 // 20, 50, 100, …
	}
	for at := step; at <= length-step/4; at += step {
		v.Ticks = append(v.Ticks, newStretch(at, at, length, "", fmt.Sprint(at)))
	}
	classes := make([]string, len(t.Predicted))
	for i := range classes {
		classes[i] = stateClass(t.Predicted[i])
	}
	v.States = stretches(classes)
	for _, d := range t.Domains {
		v.Domains = append(v.Domains, newStretch(d.From-1, d.To, length, "", fmt.Sprintf("%d–%d: hit %d", d.From, d.To, d.Rank)))
	}
	for k := range t.Hits {
		v.Hits = append(v.Hits, newHitView(t, &t.Hits[k]))
	}
	if len(v.Hits) > 0 {
		v.Hits[0].Open, v.Doubt = true, v.Hits[0].Doubt
	}
	return v
}

func newHitView(t *export.Hits, h *export.Hit) hitView {
	first, last := h.Span()
	v := hitView{
		Rank: h.Rank, Name: tabular.Visible(h.Template.Name), Description: tabular.Visible(h.Description), Doubt: h.Doubt(), Improbable: h.Improbable(),
		Probability: number("%.2f", h.Probability), EValue: number("%.2g", h.EValue), ExpectedTM: number("%.2f", h.ExpectedTM),
		Span: newStretch(first.I, last.I+1, len(t.Target.Sequence), "", ""),
		Facts: []string{
			fmt.Sprintf("target %d–%d", first.I+1, last.I+1),
			fmt.Sprintf("template %d–%d of %d", first.J+1, last.J+1, len(h.Template.Sequence)),
			fmt.Sprintf("%.0f%% identical", 100*h.Identity(t.Target.Sequence)),
			"mean confidence " + number("%.2f", h.Confidence()),
		},
	}
	classes := make([]string, len(t.Target.Sequence))
	for _, m := range h.Matches {
		classes[m.I] = confidenceClass(m.Posterior)
	}
	v.Bar = stretches(classes)
	for columns := range slices.Chunk(slices.Collect(align.Columns(h.Matches)), 10) {
		v.Blocks = append(v.Blocks, newBlock(t, h, columns))
	}
	return v
}

func newBlock(t *export.Hits, h *export.Hit, columns []align.Match) (b block) {
	add := func(runs *[]run, class string, letter byte) {
		if n := len(*runs); n == 0 || (*runs)[n-1].Class != class {
			*runs = append(*runs, run{Class: class})
		}
		(*runs)[len(*runs)-1].Text += string(letter)
	}
	addState := func(runs *[]run, states string, i int) {
		if i < 0 || states == "" || stateClass(states[i]) == "" {
			add(runs, "", ' ')
		} else {
			add(runs, stateClass(states[i]), states[i])
		}
	}
	for _, c := range columns {
		ours, theirs, class := align.LetterAt(t.Target.Sequence, c.I), align.LetterAt(h.Template.Sequence, c.J), ""
		if c.I >= 0 && c.J >= 0 {
			if class = confidenceClass(c.Posterior); ours == theirs {
				class += " same"
			}
		}
		addState(&b.TargetStates, t.Predicted, c.I)
		add(&b.Target, class, ours)
		add(&b.Template, class, theirs)
		addState(&b.States, h.Template.States, c.J)
		if b.TargetAt == 0 {
			b.TargetAt = c.I + 1
		}
		if b.TemplateAt == 0 {
			b.TemplateAt = c.J + 1
		}
	}
	return b
}

// WriteHits writes a page of the targets' hits. It has no script.
func WriteHits(targets []*export.Hits, w io.Writer) error {
	page := struct {
		Title   string
		Style   template.CSS
		Ramp    []string
		Targets []targetView
	}{Style: template.CSS(baseStyle + hitsStyle + confidenceStyle())}
	var names []string
	for _, t := range targets {
		page.Targets = append(page.Targets, newTargetView(t))
		names = append(names, tabular.Visible(t.Target.Name))
	}
	if page.Title = strings.Join(names, ", "); len(names) > 3 {
		page.Title = english.Count(len(names), "target")
	}
	for step := range confidenceSteps {
		page.Ramp = append(page.Ramp, fmt.Sprintf("c%d", step))
	}
	return hitsTemplate().Execute(w, page)
}

var hitsTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("hits").Funcs(template.FuncMap{"runs": runsHTML, "stretches": stretchesHTML}).Parse(hitsMarkup))
})
