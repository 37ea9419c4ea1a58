package cluster

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/silicus-lab/silicus/stdlib/cluster/clustertest"
)

func ExampleParseURL() {
	fmt.Println(ParseURL("tls://silicus:secret@lab.example.edu:4222"))
	// Output: tls://lab.example.edu:4222 <nil>
}

func TestLogins(t *testing.T) {
	t.Setenv("NATS_USER", "")
	t.Setenv("NATS_PASSWORD", "")
	for url, want := range map[string]string{
		"host":                       "nats://host   ",
		"nats://token@host:1/?x=y":   "nats://host:1   token",
		"TLS://me:p%40ss@[::1]:4222": "tls://[::1]:4222 me p@ss ",
		"me:100%/a#b?@c@host":        "nats://host me 100%/a#b?@c ",
		"me:a://b@host":              "nats://host me a://b ",
	} {
		var o nats.Options
		s := parse(url)
		if err := s.login(&o); err != nil || fmt.Sprint(s, " ", o.User, " ", o.Password, " ", o.Token) != want {
			t.Errorf("%s gives %v %q %q %q", url, s, o.User, o.Password, o.Token)
		}
	}
}

func FuzzParseURLShowsNoSecret(f *testing.F) {
	f.Add("nats://", "", "host:4222")
	f.Add("http://", "/#?", "host")
	f.Add("", "%zz@", "host:port")
	f.Fuzz(func(t *testing.T, scheme, part, host string) {
		const secret = "s3cr3t"
		s, err := ParseURL(scheme + "me:" + secret + part + secret + "@" + host)
		if shown := fmt.Sprintf("%v %#v %v", s, s, err); strings.Contains(shown, secret) && !strings.Contains(strings.ToLower(scheme+host), secret) {
			t.Error(shown)
		}
	})
}

// certificate writes a certificate for loopback, which is its own authority, and its key.
func certificate(t *testing.T) (cert, key string) {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	private, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	return write(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})),
		write(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))
}

func write(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPasswordAndTLS(t *testing.T) {
	const password = "s3/cr#t"
	cert, key := certificate(t)
	server := clustertest.Start(t, "-js", "--user", "lab", "--pass", password, "--tls", "--tlscert", cert, "--tlskey", key)
	refused := func(login, words string) {
		t.Helper()
		err := parse("tls://"+login+server.Address).Work(t.Context(), plainWorker)
		if wantError(t, err, words); strings.Contains(fmt.Sprint(err), "cr#t") {
			t.Error("the error shows the password:", err)
		}
	}
	refused("lab:"+password+"@", "set NATS_CA")
	t.Setenv("NATS_CA", cert)
	refused("lab:wrong"+password+"@", "refused the credentials")
	refused("", "refused the credentials")

	s := &site{server, t, parse("tls://lab:" + password + "@" + server.Address)}
	defer s.work(plainWorker)()
	t.Setenv("NATS_USER", "lab")
	t.Setenv("NATS_PASSWORD", password)
	(&site{server, t, parse("tls://" + server.Address)}).begin(t.Context(), 3, 0, "secure").succeed()
}
