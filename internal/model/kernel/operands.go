//go:build (amd64 || arm64) && !noasm

package kernel

import "unsafe"

// operands is what the assembly products read, from the address of a. Strides are in
// bytes. generate_products.go holds the offsets.
type operands struct {
	a, b, c          *float32
	aRow, aCol, aTap int
	bRow, bTap, cRow int
	m, n, k, taps    int
	add              bool
	unit             float32 // of a product of pairs
}

// address lets the assembly take either kind of element, since both have four bytes.
func address[E float32 | Pair](e *E) *float32 { return (*float32)(unsafe.Pointer(e)) }

func productOperands[E float32 | Pair](c View, a, b Strided[E], s Shape) operands {
	return operands{
		a: address(&a.Data[a.At]), aRow: 4 * a.Row, aCol: 4 * a.Col, aTap: 4 * (a.Tap - s.K*a.Col),
		bRow: 4 * b.Row, bTap: 4 * (b.Tap - s.K*b.Row), cRow: 4 * c.Row,
		m: s.M, k: s.K, taps: s.Taps,
	}
}
