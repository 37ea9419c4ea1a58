package classroom

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/silicus-lab/silicus/internal/testenv"
	"github.com/silicus-lab/silicus/stdlib/persuasion"
)

// A tab is a page in headless Chromium, at the size of a small phone.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b tab, expression string) T {
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[T](expression)))
}

// await waits until the page holds a text.
func (b tab) await(text string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if page := evaluate[string](b, "document.body.innerText"); strings.Contains(page, text) {
			return
		} else if time.Now().After(deadline) {
			b.t.Fatalf("the page lacks %q:\n%s", text, page)
		}
	}
}

// inspect checks that the screen fits the phone and names its controls. With SCREENSHOTS set to a folder, it leaves a picture there.
func (b tab) inspect(name string) {
	b.t.Helper()
	faults := evaluate[[]string](b, `[
		document.documentElement.scrollWidth > 360 && "it is too wide",
		...[...document.querySelectorAll("main button, main input, main [role]")].flatMap((e) => [
			!(e.labels?.length || e.ariaLabel || e.innerText) && e.id + " has no name",
			e.getBoundingClientRect().height < 44 && e.id + " is too small to tap",
			e.getBoundingClientRect().bottom > innerHeight && e.id + " is off the screen",
		])].filter(Boolean)`)
	if len(faults) > 0 {
		b.t.Errorf("%s: %q", name, faults)
	}
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		check(b.t, os.WriteFile(filepath.Join(dir, name+".png"), must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())), 0o644))
	}
}

// place gives the point that lies a share of the way from an element's top left corner to its bottom right.
func (b tab) place(selector string, share float64) (x, y float64) {
	at := evaluate[[2]float64](b, fmt.Sprintf(`(({x, y, width, height}) => [x + %[2]v * width, y + %[2]v * height])(document.querySelector(%[1]q).getBoundingClientRect())`, selector, share))
	return at[0], at[1]
}

func (b tab) tap(selector string, times int) {
	x, y := b.place(selector, 0.5)
	for range times {
		b.do(chromedp.TapXY(x, y))
		time.Sleep(120 * time.Millisecond)
	}
}

func (b tab) join(link, nickname string) {
	b.do(chromedp.EmulateViewport(360, 600, chromedp.EmulateMobile, chromedp.EmulateTouch, chromedp.EmulateScale(2)), chromedp.Navigate(link))
	b.await("Join the class")
	b.inspect("join")
	b.do(chromedp.KeyEvent(kb.Tab + nickname + kb.Enter))
	b.await("Round 1 of")
}

func TestPages(t *testing.T) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Tool(t, "chromium")), chromedp.NoSandbox,
		chromedp.WSURLReadTimeout(2*time.Minute), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, closeBrowser := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	defer closeBrowser()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	t.Run("portfolio", func(t *testing.T) { testPortfolioPage(t, tab{t, ctx}) })
	t.Run("hotels", func(t *testing.T) { testHotelPage(t, tab{t, ctx}) })
}

func testPortfolioPage(t *testing.T, b tab) {
	const nickname = "<img src=x>&amp;"
	dir := t.TempDir()
	_, server := serve(t, dir, assets(4), Settings{Seats: 1})
	b.join(server.Links[0], nickname)
	b.await(nickname)
	b.inspect("portfolio-empty")

	touch := func(kind input.DispatchTouchEventType, shares ...float64) {
		points := []*input.TouchPoint{}
		for _, share := range shares {
			x, y := b.place("#budget", share)
			points = append(points, &input.TouchPoint{X: x, Y: y})
		}
		must(chromedp.Call(b.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points}))
	}
	touch("touchStart", 0.9)
	touch("touchMove", 0.5)
	touch("touchEnd")
	b.await("if A pays,")
	b.inspect("portfolio")
	b.tap("#confirm", 2)
	b.await("Round 2 of 4")

	b.do(chromedp.Reload())
	b.await("Round 2 of 4")
	b.do(chromedp.KeyEvent(kb.Tab + kb.PageUp + kb.ArrowLeft + kb.Enter))
	b.await("Round 3 of 4")

	b.do(chromedp.KeyEvent(kb.Tab + kb.Tab + "120" + kb.Enter))
	b.await("Type a number from 0 to 100")
	server.Close()
	b.do(chromedp.KeyEvent(kb.Backspace + ",5" + kb.Enter))
	b.await("Trying again")
	class, _ := serve(t, dir, assets(4), Settings{Seats: 1})
	b.await("Round 4 of 4")

	b.do(chromedp.KeyEvent(kb.Tab + kb.Tab + kb.Tab + "0" + kb.Enter))
	b.await("The coin gave you")
	b.inspect("portfolio-result")
	choices := must(class.Table())
	wantColumns(t, choices, map[string]string{"tA": "50,59,12.5,100", "tB": "50,41,87.5,0", "nickname": strings.Repeat(","+nickname, 4)[1:]})
	if ms := must(choices.Floats("ms")); !(ms[0] > 1 && ms[1] > 120) {
		t.Errorf("the reaction times are %v, though round 2 began before the second tap", ms)
	}
}

func testHotelPage(t *testing.T, b tab) {
	longest := persuasion.Expert{Name: "Wordy", Target: 2, Pick: func(s persuasion.Situation) *persuasion.Review {
		pick := s.Hotel.Best()
		for i, r := range s.Hotel.Reviews {
			if len(r.Liked+r.Disliked) > len(pick.Liked+pick.Disliked) {
				pick = &s.Hotel.Reviews[i]
			}
		}
		return pick
	}}
	class, server := serve(t, t.TempDir(), hotels(3, longest), Settings{Seats: 1})
	b.join(server.Links[0], "Ann")
	b.inspect("hotel")
	b.tap("#go", 2)
	b.await("You went, and the hotel was")
	b.inspect("outcome")
	b.do(chromedp.Reload())
	b.await("You went, and the hotel was")
	b.tap("#next", 2)
	b.await("Round 2 of 3")
	b.do(chromedp.Reload())
	b.await("Round 2 of 3")
	b.do(chromedp.KeyEvent(kb.Tab + kb.Tab + kb.Enter))
	b.await("You stayed at home")
	b.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	b.await("Round 3 of 3")
	b.tap("#stay", 1)
	b.await("his game")
	b.tap("#next", 1)
	choices := must(class.Table())
	b.await(fmt.Sprintf("rightly in %d of 3 rounds", strings.Count(fmt.Sprint(must(choices.Strings("won"))), "true")))
	b.inspect("hotel-result")
	wantColumns(t, choices, map[string]string{"went": "true,false,false"})
}
