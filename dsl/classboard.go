package dsl

import (
	"crypto/rand"
	"fmt"
	"html"
	"strings"
	"sync"
	"time"

	"rsc.io/qr"

	"github.com/silicus-lab/silicus/stdlib/classroom"
	"github.com/silicus-lab/silicus/stdlib/table"
)

// showClass displays the QR code, the link and live progress. The function that it returns
// wipes them, so that a saved notebook holds neither the link nor a nickname.
func (c *cell) showClass(l lesson, server *classroom.Server, class *classroom.Class) (wipe func(), err error) {
	link, advice := l.directions(server)
	code, err := qr.Encode(link, qr.M)
	if err != nil {
		return nil, fmt.Errorf("the link does not fit in a QR code: %w", err)
	}
	code.Scale = 16
	ids := [...]string{rand.Text(), rand.Text(), rand.Text()}
	c.host.Display(ids[0], Bundle{"text/plain": "[QR code of the link]", "image/png": code.PNG()})
	const ending = "The class ends when every seat has finished. To end it sooner and keep what was played, interrupt the kernel (■)."
	c.host.Display(ids[1], Bundle{
		"text/plain": fmt.Sprintf("Join at %s\n%s\nIf phones cannot connect:\n- %s", link, ending, strings.Join(advice, "\n- ")),
		"text/html": fmt.Sprintf(`<p style="font-size:1.7em">Join at <a href="%[1]s" target="_blank">%[1]s</a></p><p>%s</p><details><summary>If phones cannot connect</summary><p>%s</p></details>`,
			html.EscapeString(link), ending, strings.ReplaceAll(html.EscapeString(strings.Join(advice, "\n")), "\n", "</p><p>")),
	})

	var drawing sync.WaitGroup
	stop := make(chan struct{})
	drawing.Go(func() {
		// A cell may display only so much, so a long class is redrawn less and less often.
		const pause, halving = 500 * time.Millisecond, 500_000
		sent, last := 0, ""
		for {
			if b := progressBundle(class.Progress()); b["text/html"] != last {
				last = b["text/html"].(string)
				sent += max(len(last), 1000)
				c.host.Display(ids[2], b)
			}
			select {
			case <-stop:
				return
			case <-time.After(pause << (sent / halving)):
			}
		}
	})
	return func() {
		close(stop)
		drawing.Wait()
		for _, id := range ids {
			c.host.Display(id, Bundle{"text/plain": ""})
		}
	}, nil
}

// directions gives the link for students, and what to try when it does not work.
func (l lesson) directions(s *classroom.Server) (link string, advice []string) {
	switch {
	case l.link != "":
		return l.link + "/" + s.Code + "/", []string{fmt.Sprintf("Check that %s/ leads to port %d of this computer.", l.link, s.Port)}
	case s.Local && l.address != "":
		return s.Links[0], []string{"Only this computer can open that link. Leave out listen(...) to serve the local network."}
	case s.Local:
		return s.Links[0], []string{"This computer is on no network. Join one, interrupt the kernel, and run the cell again."}
	}
	advice = []string{"Put the phones on the same Wi-Fi as this computer, with any VPN off. The link starts with http, not https."}
	if len(s.Links) > 1 {
		advice = append(advice, "Try this computer's other addresses: "+strings.Join(s.Links[1:], " or "))
	}
	return s.Links[0], append(advice,
		fmt.Sprintf("Let silicus, or TCP port %d, through this computer's firewall.", s.Port),
		"Campus and guest networks often keep devices apart. Use a hotspot or a router of your own, or a proxy with link(address).")
}

func progressBundle(p classroom.Progress) Bundle {
	const listed = 40
	text := fmt.Sprintf("%d of %d joined, %d finished, %s stored", len(p.Students), p.Seats, p.Finished, table.Counted(p.Answers, "answer"))
	if p.Trouble != nil {
		text += fmt.Sprintf(". Answers are waiting on the phones, because of this: %v", p.Trouble)
	}
	var playing []string
	percent := 0
	for _, s := range p.Students {
		if percent += s.Percent; s.Percent < 100 {
			playing = append(playing, fmt.Sprintf("<bdi>%s</bdi> %d%%", html.EscapeString(s.Nickname), s.Percent))
		}
	}
	if len(playing) > listed {
		playing = nil
	}
	return Bundle{
		"text/plain": text,
		// Inside pre, Jupyter makes neither mathematics nor a link of a nickname.
		"text/html": fmt.Sprintf(`<progress value="%d" max="%d"></progress> %s<pre style="white-space:pre-wrap">%s</pre>`,
			percent, 100*p.Seats, html.EscapeString(text), strings.Join(playing, " · ")),
	}
}
