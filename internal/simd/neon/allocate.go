package neon

import (
	"fmt"
	"slices"
)

// register is a virtual register.
type register struct {
	isVector bool
	usedAt   []int     // the instructions, in order; the first sets it
	becomes  *register // whose place it shares, since it is only made to be copied there
	number   int
}

func (r *register) first() int { return r.usedAt[0] }
func (r *register) last() int  { return r.usedAt[len(r.usedAt)-1] }

// choices lists the real registers that r can have.
func (r *register) choices() (numbers []int) {
	for number := range 32 {
		// R18 belongs to macOS and Windows, R27 to the assembler, R28 to the goroutine, and R29 and R30 to the frame.
		if r.isVector || number != 18 && number < 27 {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// keepThrough makes the registers that a loop reads from before it last until its final instruction.
func (f *function) keepThrough(top, end int) {
	for _, r := range f.registers {
		if r.first() < top && r.last() >= top {
			r.usedAt = append(r.usedAt, end)
		}
	}
}

// coalesce has a value made in the register that it is copied to, if nothing in between could tell.
func (f *function) coalesce() {
	for at, in := range f.instructions {
		if in.to == nil || in.to.first() >= in.from.first() || in.from.last() != at {
			continue
		}
		made := in.from.first()
		if !slices.ContainsFunc(in.to.usedAt, func(use int) bool { return made < use && use < at }) &&
			!slices.ContainsFunc(f.instructions[made:at], func(in instruction) bool { return in.isBranch }) {
			in.from.becomes = in.to
		}
	}
}

// allocate numbers the registers in one pass. An instruction's result may take the place of an operand that it uses last.
func (f *function) allocate(kernel string) {
	f.coalesce()
	holders := map[bool]*[32]*register{false: {}, true: {}}
	for _, r := range f.registers {
		if r.becomes != nil {
			r.number = r.becomes.number
			continue
		}
		choices, holder := r.choices(), holders[r.isVector]
		if in := f.instructions[r.first()]; in.to == r {
			choices = slices.Insert(choices, 0, in.from.number)
		}
		free := slices.IndexFunc(choices, func(number int) bool {
			h := holder[number]
			return h == nil || h.last() <= r.first() && h.first() < r.first()
		})
		if free < 0 {
			panic(fmt.Sprintf("%s has no register left at instruction %d", kernel, r.first()))
		}
		r.number, holder[choices[free]] = choices[free], r
	}
}
