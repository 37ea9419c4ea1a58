package classroom

import (
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"errors"
	"mime"
	"net"
	"net/http"
	"path"
	"strings"
	"sync"

	"golang.org/x/time/rate"
)

//go:embed page
var pages embed.FS

// Limits on requests. New answers are not counted, since a game has only so many.
const (
	maxBody = 2048

	seatRate, seatBurst = 10, 100 // requests a second, and at once
	// Before they have seats, students are told apart only by address, which a whole class may share.
	guestBurst    = 20 // for each seat; it refills in guestRefill seconds
	guestRefill   = 10
	strangerRate  = 1 // requests without the class's code
	strangerBurst = 30
	maxAddresses  = 10_000
)

const (
	cookieName   = "silicus-seat"
	cookieLife   = 30 * 24 * 60 * 60 // seconds
	secretLength = 26                // as from rand.Text: 130 bits
)

var errTooMany = refusal{http.StatusTooManyRequests, "Too many requests. Wait a moment."}

// byAddress limits the rate of each client address.
type byAddress struct {
	rate  rate.Limit
	burst int

	mu       sync.Mutex
	limiters map[string]*rate.Limiter
}

func (b *byAddress) allow(r *http.Request) bool {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.limiters[host] == nil {
		if b.limiters == nil || len(b.limiters) >= maxAddresses {
			b.limiters = map[string]*rate.Limiter{}
		}
		b.limiters[host] = rate.NewLimiter(b.rate, b.burst)
	}
	return b.limiters[host].Allow()
}

// A handler serves one class below /CODE/: its page, state, join and answer.
type handler struct {
	class             *Class
	code              string
	guests, strangers byAddress
}

func (c *Class) handler() http.Handler {
	burst := guestBurst * max(len(c.seats), DefaultSeats)
	return &handler{
		class: c, code: c.record.Code,
		guests: byAddress{rate: rate.Limit(burst / guestRefill), burst: burst}, strangers: byAddress{rate: strangerRate, burst: strangerBurst},
	}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff",
		"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
	} {
		w.Header().Set(name, value)
	}
	code, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch {
	case subtle.ConstantTimeCompare([]byte(strings.ToLower(code)), []byte(h.code)) == 0:
		status := http.StatusNotFound
		if !h.strangers.allow(r) {
			status = http.StatusTooManyRequests
		}
		http.Error(w, "There is no class here. Check the whole link with your teacher.", status)
	case !strings.HasPrefix(r.URL.Path, "/"+h.code+"/"):
		// Relative, like every address in the page, so that a proxy may add a prefix.
		w.Header().Set("Location", strings.Repeat("../", strings.Count(r.URL.Path, "/")-1)+h.code+"/")
		w.WriteHeader(http.StatusSeeOther)
	default:
		if err := h.serve(w, r, name); err != nil {
			refused, ok := errors.AsType[refusal](err)
			if !ok {
				refused = refusal{http.StatusInternalServerError, "Something went wrong on the teacher's computer."}
			}
			send(w, refused.status, map[string]string{"error": refused.reason})
		}
	}
}

func send(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // a phone that misses the reply asks again
}

func (h *handler) serve(w http.ResponseWriter, r *http.Request, name string) (err error) {
	c := h.class
	defer func() {
		if p := recover(); p != nil {
			err = c.fail(p)
		}
	}()
	var secret string
	if cookie, err := r.Cookie(cookieName); err == nil && len(cookie.Value) == secretLength {
		secret = cookie.Value
	}
	s := c.find(secret)
	if s != nil && s.pace.Tokens() < 1 || s == nil && !h.guests.allow(r) {
		return errTooMany
	}
	fresh := false
	if s != nil {
		defer func(pace *rate.Limiter) {
			if !fresh {
				pace.Allow()
			}
		}(s.pace)
	}
	switch r.Method + " " + name {
	case "GET state":
	case "POST join":
		var body struct{ Nickname string }
		if err := decode(w, r, &body); err != nil {
			return err
		}
		if secret == "" {
			return refusal{http.StatusForbidden, "This page needs its cookie to keep your seat. Allow cookies, and reload."}
		}
		s, err = c.join(secret, body.Nickname)
	case "POST answer":
		body := reply{Step: -1}
		if s == nil {
			return refusal{http.StatusForbidden, "You have no seat in this class."}
		}
		if err = decode(w, r, &body); err == nil {
			fresh, err = c.answer(s, body)
		}
	default:
		return serveFile(w, r, name, secret)
	}
	if err != nil {
		return err
	}
	st, err := c.state(s)
	if err == nil {
		send(w, http.StatusOK, st)
	}
	return err
}

// fail ends the wait for a class whose game has panicked.
func (c *Class) fail(p any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.fault == nil {
		c.fault = p
	}
	c.overOnce.Do(func() { close(c.over) })
	return errors.New("the game failed")
}

// decode insists on JSON, which another site's form cannot send.
func decode(w http.ResponseWriter, r *http.Request, into any) error {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return refusal{http.StatusUnsupportedMediaType, "The request must be JSON."}
	}
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(into)
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return refusal{http.StatusRequestEntityTooLarge, "The request is too large."}
	}
	if err != nil {
		return refusal{http.StatusBadRequest, "The request cannot be read."}
	}
	return nil
}

// serveFile sends a part of the page. The page itself brings a newcomer the secret that will hold his seat,
// so that a request to join can be repeated safely.
func serveFile(w http.ResponseWriter, r *http.Request, name, secret string) error {
	if name == "" {
		if name = "index.html"; secret == "" {
			// With no path, the cookie belongs to the folder of the page, wherever a proxy has put that.
			http.SetCookie(w, &http.Cookie{Name: cookieName, Value: rand.Text(), MaxAge: cookieLife, HttpOnly: true, SameSite: http.SameSiteLaxMode})
		}
	}
	content, err := pages.ReadFile("page/" + name)
	if err != nil || r.Method != http.MethodGet && r.Method != http.MethodHead {
		return refusal{http.StatusNotFound, "There is no such page."}
	}
	// The system's own table of types is often wrong about scripts on Windows.
	kind := map[string]string{".html": "html", ".css": "css", ".js": "javascript"}[path.Ext(name)]
	w.Header().Set("Content-Type", "text/"+kind+"; charset=utf-8")
	_, _ = w.Write(content) // as in send
	return nil
}
