package chart

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Axis says how one direction is scaled and named.
type Axis struct {
	Label    string
	Log      bool
	Unit     bool      // it runs from 0 to 1
	FromZero bool      // it includes 0
	Free     bool      // each panel has its own range; for y only
	Names    []string  // of the places 0, 1, ..., from the left or the top
	Guides   []float64 // where to rule a line
}

type span struct{ low, high float64 }

var emptySpan = span{math.Inf(1), math.Inf(-1)}

func (s span) with(x float64) span    { return span{min(s.low, x), max(s.high, x)} }
func (s span) padded(by float64) span { return span{s.low - by, s.high + by} }

// span widens the range of the data to that of the axis.
func (a Axis) span(data span) span {
	switch {
	case a.Names != nil:
		return span{-0.5, float64(len(a.Names)) - 0.5}
	case a.Log:
		first, last := int(math.Floor(math.Log10(data.low)+1e-12)), int(math.Ceil(math.Log10(data.high)-1e-12))
		return span{math.Pow10(first), math.Pow10(max(last, first+1))}
	case a.Unit:
		return data.with(0).with(1)
	case a.FromZero:
		data = data.with(0)
	}
	for _, guide := range a.Guides {
		data = data.with(guide)
	}
	s := data.padded(max((data.high-data.low)/50, math.Abs(data.high)*1e-9))
	if data.low == data.high {
		s = data.padded(max(math.Abs(data.low)/10, 0.5))
	}
	if data.low >= 0 {
		s.low = max(s.low, 0)
	}
	return s
}

// apply sets up an axis that has room for about so many numbers.
func (a Axis) apply(axis *plot.Axis, s span, room vg.Length) {
	axis.Min, axis.Max, axis.Padding = s.low, s.high, vg.Points(2)
	axis.Width, axis.Tick.Width, axis.Tick.Length = hairline, hairline, vg.Points(2.5)
	axis.Tick.Label = lettering(tickSize, axis.Tick.Label.XAlign, axis.Tick.Label.YAlign)
	switch most := max(float64(room), 3); {
	case a.Names != nil:
		var ticks plot.ConstantTicks
		for k, name := range a.Names {
			ticks = append(ticks, plot.Tick{Value: float64(k), Label: name})
		}
		axis.Tick.Marker = ticks
	case a.Log:
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, decades(s, most)
	default:
		axis.Tick.Marker = roundTicks(s, most)
	}
}

// RoundStep returns the smallest step of 1, 2 or 5 times a power of ten that is at least so large, and that power.
func RoundStep(least float64) (step float64, power int) {
	power = int(math.Floor(math.Log10(least)))
	step = math.Pow10(power)
	switch {
	case least > 5*step:
		step, power = 10*step, power+1
	case least > 2*step:
		step *= 5
	case least > step:
		step *= 2
	}
	return step, power
}

// roundTicks divides a span into at most so many steps.
func roundTicks(s span, most float64) (ticks plot.ConstantTicks) {
	step, power := RoundStep((s.high - s.low) / most)
	for k := math.Ceil(s.low/step - 1e-9); k <= s.high/step+1e-9; k++ {
		x := k * step
		label := strconv.FormatFloat(x, 'f', max(-power, 0), 64)
		if k == 0 {
			label = "0"
		} else if power < -5 || power > 4 {
			label = compact(x)
		}
		ticks = append(ticks, plot.Tick{Value: min(max(x, s.low), s.high), Label: withMinus(label)})
	}
	return ticks
}

func decades(s span, most float64) (ticks plot.ConstantTicks) {
	first, last := int(math.Round(math.Log10(s.low))), int(math.Round(math.Log10(s.high)))
	every := int(math.Ceil(float64(last-first) / most))
	for power := first; power <= last; power++ {
		tick := plot.Tick{Value: math.Pow10(power)}
		switch {
		case power%every != 0:
		case power == 0 || first >= -3 && last <= 4:
			tick.Label = strconv.FormatFloat(tick.Value, 'f', -1, 64)
		default:
			tick.Label = withMinus("1e" + strconv.Itoa(power))
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

// compact writes a million as 1e6.
func compact(x float64) string {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 11, 64), 64) // without the error of a product
	return shortExponent.Replace(strconv.FormatFloat(x, 'e', -1, 64))
}

func withMinus(number string) string { return strings.ReplaceAll(number, "-", "−") }

// slant is the angle of names that do not fit side by side.
const slant = math.Pi / 4

// nameRoom returns how far the names of an x axis of some length reach below a line of numbers, and whether they are slanted.
func (a Axis) nameRoom(length vg.Length) (extra vg.Length, slanted bool) {
	style := lettering(tickSize, text.XCenter, text.YTop)
	var widest, tallest vg.Length
	for _, name := range a.Names {
		widest, tallest = max(widest, style.Width(name)), max(tallest, style.Height(name)-style.Height("0"))
	}
	if a.Names == nil || widest+vg.Millimeter <= length/vg.Length(len(a.Names)) {
		return tallest, false
	}
	return tallest + widest*vg.Length(math.Sin(slant)), true
}
