package neon

import "fmt"

// Int is an integer or a pointer in a general register. Its methods that return nothing change it.
type Int struct{ r *register }

func (x Int) String() string  { return fmt.Sprint("R", x.r.number) }
func (x Int) uses() *register { return x.r }

// Mem is an address.
type Mem struct {
	base   *register // nil for a parameter or a result
	name   string
	offset int
}

func (m Mem) uses() *register { return m.base }

func (m Mem) String() string {
	switch {
	case m.base == nil:
		return fmt.Sprintf("%s+%d(FP)", m.name, m.offset)
	case m.name == "":
		return fmt.Sprintf("%d(R%d)", m.offset, m.base.number)
	default:
		return fmt.Sprintf("(%s+%d)(R%d)", m.name, m.offset, m.base.number)
	}
}

// Offset returns the address so many bytes on.
func (m Mem) Offset(bytes int) Mem { return Mem{m.base, m.name, m.offset + bytes} }

// At returns the address so many bytes after a pointer.
func (x Int) At(bytes int) Mem { return Mem{base: x.r, offset: bytes} }

// Field returns the address of a field of the struct that x points to. The compiler supplies the offset.
func (x Int) Field(typeName, field string) Mem { return Mem{base: x.r, name: typeName + "_" + field} }

// Argument returns the address of a parameter or a result.
func Argument(name string) Mem {
	offset, ok := current.arguments[name]
	if !ok {
		panic("no argument is named " + name)
	}
	return Mem{name: name, offset: offset}
}

// Param loads a parameter that is an integer or a pointer.
func Param(name string) Int { return LoadInt(Argument(name)) }

// Base loads the address of the first element of a slice parameter.
func Base(name string) Int { return LoadInt(Mem{name: name + "_base", offset: Argument(name).offset}) }

// Len loads the length of a slice parameter.
func Len(name string) Int {
	return LoadInt(Mem{name: name + "_len", offset: Argument(name).offset + 8})
}

func newInt(mnemonic string, operands ...operand) Int {
	x := Int{new(register)}
	emit(mnemonic, append(operands, x)...)
	return x
}

// Number returns a constant.
func Number(n int) Int { return newInt("MOVD", immediate(n)) }

// LoadInt loads an integer or a pointer.
func LoadInt(from Mem) Int { return newInt("MOVD", from) }

// LoadInt32 loads an int32.
func LoadInt32(from Mem) Int { return newInt("MOVW", from) }

// LoadBool loads a bool as 0 or 1.
func LoadBool(from Mem) Int { return newInt("MOVBU", from) }

// StoreInt stores an integer.
func StoreInt(to Mem, x Int) { emit("MOVD", x, to) }

// StoreUint16 stores the lowest two bytes of an integer.
func StoreUint16(to Mem, x Int) { emit("MOVH", x, to) }

// spelt is an operand with text around it.
type spelt struct {
	operand
	before, after string
}

func (s spelt) String() string { return s.before + s.operand.String() + s.after }

// Pointer returns an address as a number.
func Pointer(to Mem) Int { return newInt("MOVD", spelt{to, "$", ""}) }

// Copy returns x in another register.
func (x Int) Copy() Int { return newInt("MOVD", x) }

// Plus returns x + y.
func (x Int) Plus(y Int) Int { return newInt("ADD", y, x) }

// Times returns x·y.
func (x Int) Times(y Int) Int { return newInt("MUL", y, x) }

// Doubled returns x·2^times, where times may be negative.
func (x Int) Doubled(times int) Int {
	if times < 0 {
		return newInt("LSR", immediate(-times), x)
	}
	return newInt("LSL", immediate(times), x)
}

// Add adds y to x.
func (x Int) Add(y Int) { emit("ADD", y, x) }

// Advance adds a constant to each of several integers or pointers.
func Advance(by int, all ...Int) {
	for _, x := range all {
		emit("ADD", immediate(by), x)
	}
}

// SetIf sets x to y unless condition is 0.
func (x Int) SetIf(condition, y Int) {
	emit("CMP", immediate(0), condition)
	emit("CSEL", literal("NE"), y, x, x)
}

// RaiseTo sets x to the greater of x and y.
func (x Int) RaiseTo(y Int) {
	emit("CMP", y, x)
	emit("CSEL", literal("LT"), y, x, x)
}

func newLabel(kind string) literal {
	current.labels++
	return literal(fmt.Sprint(kind, current.labels))
}

// branch adds a jump or a label.
func branch(mnemonic string, to ...operand) {
	emit(mnemonic, to...)
	lastInstruction().isBranch = true
}

// Loop runs body for as long as n is at least step, and takes step from n each time.
// In the body, n is what will be left after it.
func Loop(n Int, step int, body func()) {
	again, done := newLabel("loop"), newLabel("done")
	emit("SUBS", immediate(step), n)
	branch("BLT", done)
	top := len(current.instructions)
	branch(string(again) + ":")
	body()
	emit("SUBS", immediate(step), n)
	branch("BGE", again)
	current.keepThrough(top, len(current.instructions)-1)
	branch(string(done) + ":")
	Advance(step, n)
}

// IfEqual runs body if x has a value.
func IfEqual(x Int, value int, body func()) {
	skip := newLabel("skip")
	emit("CMP", immediate(value), x)
	branch("BNE", skip)
	body()
	branch(string(skip) + ":")
}
