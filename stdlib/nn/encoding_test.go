package nn

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"slices"
	"testing"
)

func mustMarshal(t testing.TB, net *Network) []byte {
	saved, err := net.MarshalBinary()
	must(t, err)
	return saved
}

func sealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
}

func TestSavedNetworkPredictsAlike(t *testing.T) {
	eachKind(t, func(t *testing.T, c Config) {
		data := randomData(1, 5, 3, 2, 2, 6)
		net := mustTrain(t, mustNew(t, c, 5), data, Training{Epochs: 1})
		var loaded Network
		must(t, loaded.UnmarshalBinary(mustMarshal(t, net)))
		if loaded.Config() != net.Config() || !slices.Equal(mustPredict(t, &loaded, data), mustPredict(t, net, data)) {
			t.Error("the loaded network differs")
		}
	})
}

func TestFormatOne(t *testing.T) {
	// Logistic regression of one input, with the coefficient 2 and the intercept -1.
	fields, err := hex.DecodeString("01" + "02" + "0100" + "0000000000000000" + "00000040" + "000080bf")
	must(t, err)
	body := append([]byte("silicus-nn"), fields...)
	saved := sealed(body)
	var net Network
	must(t, net.UnmarshalBinary(saved))
	near(t, "the chance", mustPredict(t, &net, Data{Inputs: 1, X: []float32{1}, Players: [][]Game{{{0, 1}}}})[0], 0.7310586, 1e-6)

	for i := range saved {
		flipped := slices.Clone(saved)
		flipped[i] ^= 1
		if net.UnmarshalBinary(flipped) == nil || net.UnmarshalBinary(saved[:i]) == nil {
			t.Errorf("damage at byte %d went unnoticed", i)
		}
	}
	wantError(t, net.UnmarshalBinary([]byte("subject,round,went,won,hotel\n")), "not a saved network")
	wantError(t, net.UnmarshalBinary(sealed(bytes.Replace(body, []byte("nn\x01"), []byte("nn\x02"), 1))), "format 2")
	wantError(t, net.UnmarshalBinary(sealed(bytes.Replace(body, []byte("\x80\xbf"), []byte("\xc0\x7f"), 1))), "damaged")
}

func FuzzUnmarshal(f *testing.F) {
	for _, c := range []Config{{Hidden: 1, Layers: 1}, {Transformer, 2, 1, 2, 1}, {Kind: Logistic}} {
		saved := mustMarshal(f, mustNew(f, c, 1))
		f.Add(saved[:len(saved)-crc32.Size])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var net Network
		if net.UnmarshalBinary(sealed(body)) != nil {
			return
		}
		if !bytes.Equal(mustMarshal(t, &net), sealed(body)) {
			t.Error("saving again gives other bytes")
		}
		chances, err := net.Predict(t.Context(), randomData(1, net.Inputs(), 2, 1, 2, 2))
		if err == nil && !(slices.Min(chances) >= 0 && slices.Max(chances) <= 1) {
			t.Errorf("the chances are %v", chances)
		}
	})
}
