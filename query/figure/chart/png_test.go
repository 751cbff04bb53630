package chart

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"testing"
)

func TestPNGKeepsEveryPixel(t *testing.T) {
	picture, random := image.NewRGBA(image.Rect(0, 0, 37, 23)), rand.New(rand.NewPCG(1, 2))
	for k := range 37 * 23 { // few shades, so that some pixels equal the one above
		shade := func() uint8 { return uint8(255 * random.IntN(2)) }
		picture.SetRGBA(k%37, k/37, color.RGBA{shade(), shade() / 2, shade() / 3, 255})
	}
	var file bytes.Buffer
	if err := writePNG(&file, picture); err != nil {
		t.Fatal(err)
	}
	read, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	if got := read.(*image.RGBA); got.Rect != picture.Rect || !bytes.Equal(got.Pix, picture.Pix) {
		t.Error("the decoded image differs")
	}
}
