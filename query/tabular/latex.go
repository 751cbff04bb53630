package tabular

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// writeLaTeX writes a tabular that needs only the booktabs package. With a
// caption or a label it stands in a table float.
func writeLaTeX(w *bufio.Writer, t Table, o Options) error {
	begin, end := "", "\\bottomrule\n\\end{tabular}\n"
	if o.Caption != "" || o.Label != "" {
		// A label refers to the caption's number, so it needs a caption, even an empty one.
		begin = "\\begin{table}\n\\centering\n\\caption{" + o.Caption + "}\n"
		if o.Label != "" {
			begin += "\\label{" + o.Label + "}\n"
		}
		end += "\\end{table}\n"
	}
	head := func(l *layout, header []Value, _ [][]Value) (int, error) {
		spec := []byte(strings.Repeat("l", len(header)))
		for k, c := range l.columns {
			if c.numeric {
				spec[k] = 'r'
			}
		}
		fmt.Fprintf(w, "%s\\begin{tabular}{%s}\n\\toprule\n", begin, spec)
		return 0, cmp.Or(l.writeRow(header), l.writeLine([]byte(`\midrule`)))
	}
	l := layout{null: "--", text: EscapeLaTeX, number: numberInLaTeX, between: " & ", right: ` \\`, head: head, precision: o.Precision}
	if err := l.write(w, t); err != nil {
		return err
	}
	_, err := w.WriteString(end)
	return err
}

func numberInLaTeX(s string) string {
	if mantissa, exponent, ok := strings.Cut(s, "e"); ok {
		power, _ := strconv.Atoi(exponent) // strconv wrote it
		return fmt.Sprintf(`$%s\times10^{%d}$`, mantissa, power)
	}
	if s[0] == '-' || s == "Inf" {
		return "$" + strings.Replace(s, "Inf", `\infty`, 1) + "$"
	}
	return s
}

// latexSpellings holds what every engine can set with its default fonts.
var latexSpellings = func() map[rune]string {
	m := map[rune]string{
		'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '_': `\_`, '&': `\&`, '%': `\%`, '$': `\$`, '#': `\#`,
		'~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
		'"': `\texttt{\char34}`, '\'': `\textquotesingle{}`, '`': `\textasciigrave{}`,
		'[': `{[}`, ']': `{]}`, '*': `{*}`, // else the \\ that ends the row before would take them
		'\u00a0': `~`, '°': `$^\circ$`, '−': `$-$`, 'µ': `$\mu$`, '′': `$'$`, '₀': `$_0$`, '₁': `$_1$`,
	}
	m['–'], m['’'] = "--", "'"
	for _, r := range "ßæÆœŒøØłŁı—‘“”…" {
		m[r] = string(r)
	}
	mathematical := func(runes, names string) {
		for k, name := range strings.Fields(names) {
			m[[]rune(runes)[k]] = `$\` + name + `$`
		}
	}
	mathematical("±×·≤≥≈≠→∞", "pm times cdot leq geq approx neq rightarrow infty")
	mathematical("αβγδεζηθικλμνξοπρςστυφχψω", "alpha beta gamma delta varepsilon zeta eta theta iota kappa "+
		"lambda mu nu xi mathnormal{o} pi rho varsigma sigma tau upsilon varphi chi psi omega")
	mathematical("ΓΔΘΛΞΠΣΥΦΨΩ", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega")
	for k, r := range []rune("ΑΒΕΖΗΙΚΜΝΟΡΤΧ") { // TeX sets these Greek capitals with the Latin ones
		m[r] = "ABEZHIKMNOPTX"[k : k+1]
	}
	return m
}()

var latexAccents = map[rune]string{
	'\u0300': "`", '\u0301': "'", '\u0302': "^", '\u0303': "~", '\u0304': "=", '\u0306': "u", '\u0307': ".",
	'\u0308': `"`, '\u030a': "r", '\u030b': "H", '\u030c': "v", '\u0323': "d", '\u0327': "c",
}

// Superscripts are the raised forms of the characters of OnTheLine.
const (
	Superscripts = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
	OnTheLine    = "-0123456789"
)

// checkCaption refuses LaTeX that would swallow the table, as text that was meant to be plain can.
func checkCaption(caption string) error {
	depth, dollars := 0, 0
	for _, c := range escapedInLaTeX.ReplaceAllString(caption, "") {
		switch c {
		case '%':
			return errors.New(`a caption is LaTeX, in which % starts a comment; write \%`)
		case '&', '#', '_':
			if depth == 0 && dollars%2 == 0 && !verbatimOrMaths.MatchString(caption) {
				return fmt.Errorf(`a caption is LaTeX, in which %c has a meaning of its own; write \%[1]c`, c)
			}
		case '$':
			dollars++
		case '{':
			depth++
		case '}':
			if depth--; depth < 0 {
				dollars = 1
			}
		}
	}
	if depth != 0 || dollars%2 != 0 || strings.HasSuffix(escapedInLaTeX.ReplaceAllString(caption, ""), `\`) {
		return errors.New(`a caption is LaTeX, and this one's braces or $ signs do not pair up; for the characters write \{, \} and \$`)
	}
	return nil
}

var (
	escapedInLaTeX  = regexp.MustCompile(`\\.`)
	verbatimOrMaths = regexp.MustCompile(`\\(\(|begin|verb)`)
)

var oneLine = strings.NewReplacer("\t", " ", "\r\n", " ", "\n", " ")

// EscapeLaTeX spells any text so that LaTeX prints it, on one line.
func EscapeLaTeX(s string) string {
	s = norm.NFC.String(Visible(oneLine.Replace(s)))
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if raised := s[:len(s)-len(strings.TrimLeft(s, Superscripts))]; raised != "" {
			size = len(raised)
			b.WriteString("$^{" + strings.Map(func(r rune) rune { return rune(OnTheLine[slices.Index([]rune(Superscripts), r)]) }, raised) + "}$")
		} else if spelling, ok := spellInLaTeX(r); ok {
			if first := spelling[:1]; strings.ContainsAny(first, "-,'") && strings.HasSuffix(b.String(), first) {
				b.WriteString("{}") // no ligature
			}
			b.WriteString(spelling)
		} else {
			size = len(s) - len(strings.TrimLeftFunc(s, func(next rune) bool {
				_, ok := spellInLaTeX(next)
				return !ok && !strings.ContainsRune(Superscripts, next) && inT2A(next) == inT2A(r)
			}))
			b.WriteString(foreignInLaTeX(s[:size], inT2A(r)))
		}
		s = s[size:]
	}
	return b.String()
}

func spellInLaTeX(r rune) (string, bool) {
	if spelling, ok := latexSpellings[r]; ok {
		return spelling, true
	}
	if r <= unicode.MaxASCII {
		return string(r), true
	}
	parts := []rune(norm.NFD.String(string(r)))
	if len(parts) != 2 || latexAccents[parts[1]] == "" {
		return "", false
	}
	base, ok := spellInLaTeX(parts[0])
	return `\` + latexAccents[parts[1]] + "{" + base + "}", ok
}

// inT2A reports whether r is a Cyrillic letter that the T2A font encoding has.
func inT2A(r rune) bool {
	return 'А' <= r && r <= 'я' || strings.ContainsRune("ЁёЄєІіЇїЎўЂђЈјЉљЊњЋћЏџ", r)
}

// foreignInLaTeX sets letters for which pdflatex's default fonts have no shape.
// XeLaTeX and LuaLaTeX get the letters, and so does pdflatex for Cyrillic if the
// document loads T2A. Otherwise it prints their code points and still compiles.
func foreignInLaTeX(s string, cyrillic bool) string {
	var fallback strings.Builder
	for _, r := range s {
		fmt.Fprintf(&fallback, "{[}%U{]}", r)
	}
	narrow := fallback.String()
	if cyrillic {
		narrow = `\ifcsname T@T2A\endcsname{\fontencoding{T2A}\selectfont ` + s + `}\else` + narrow + `\fi`
	}
	return `{\ifdefined\Umathcode ` + s + `\else` + narrow + `\fi}`
}
