package wire

import (
	"bytes"
	"io"
	"log"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const iopub, shell = 0, 1 // places among the sockets

func listen(t testing.TB) *Channels {
	c, err := Listen(Connection{Transport: "tcp", IP: "127.0.0.1", Scheme: "hmac-sha256", Key: "secret"}, log.New(io.Discard, "", 0))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func dial(t testing.TB, c *Channels, socket int) net.Conn {
	conn, err := net.Dial("tcp", c.sockets[socket].listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(30 * time.Second))
	return conn
}

func open(t *testing.T, c *Channels, socket int, kind zmq4.SocketType, identity string) *zmq4.Conn {
	link, err := zmq4.Open(dial(t, c, socket), null.Security(), kind, zmq4.SocketIdentity(identity), false, nil)
	if err != nil {
		t.Fatal(err)
	}
	return link
}

func send(t *testing.T, link *zmq4.Conn, key, kind string) {
	frames, _ := newCodec(key).encode(nil, nil, kind, struct{}{})
	if err := link.SendMsg(zmq4.NewMsgFrom(frames...)); err != nil {
		t.Fatal(err)
	}
}

func receive(t *testing.T, link *zmq4.Conn) string {
	msg, err := link.RecvMsg()
	if err != nil {
		t.Fatal(err)
	}
	m, err := newCodec("secret").decode(msg.Frames)
	if err != nil {
		t.Fatal(err)
	}
	return m.Type
}

func TestBadSignatureIsDroppedAndSilentPeerBlocksNobody(t *testing.T) {
	c := listen(t)
	dial(t, c, shell)
	link := open(t, c, shell, zmq4.Dealer, "a")
	send(t, link, "wrong", "forged")
	send(t, link, "", "unsigned")
	send(t, link, "secret", "genuine")
	if m := <-c.Shell; m.Type != "genuine" {
		t.Errorf("received a message that was %s", m.Type)
	}
}

func TestNewerClientTakesOverAnIdentity(t *testing.T) {
	c := listen(t)
	send(t, open(t, c, shell, zmq4.Dealer, "a"), "secret", "first")
	request := <-c.Shell
	newer := open(t, c, shell, zmq4.Dealer, "a")
	send(t, newer, "secret", "second")
	<-c.Shell
	c.Reply(request, "reply", nil)
	if kind := receive(t, newer); kind != "reply" {
		t.Errorf("received %s", kind)
	}
}

func TestStalledSubscriberHoldsUpNoOther(t *testing.T) {
	c := listen(t)
	var links []*zmq4.Conn
	for range 2 {
		link := open(t, c, iopub, zmq4.Sub, "")
		if err := link.SendMsg(zmq4.NewMsg([]byte{1})); err != nil || receive(t, link) != "iopub_welcome" {
			t.Fatal("no welcome", err)
		}
		links = append(links, link)
	}
	for range 200 {
		c.Publish(nil, "stream", strings.Repeat("x", 100_000))
		if kind := receive(t, links[1]); kind != "stream" {
			t.Fatalf("received %s", kind)
		}
	}
}

func TestHugeFrameOnlyEndsItsConnection(t *testing.T) {
	c := listen(t)
	link := open(t, c, shell, zmq4.Dealer, "a")
	_, _ = link.Write([]byte{2, 0, 0, 1, 0, 0, 0, 0, 0})
	if _, err := link.RecvMsg(); err == nil {
		t.Error("the connection stayed open")
	}
	send(t, open(t, c, shell, zmq4.Dealer, "b"), "secret", "later")
	<-c.Shell
}

func FuzzDecode(f *testing.F) {
	codec := newCodec("")
	frames, _ := codec.encode(nil, nil, "execute_request", struct{}{})
	f.Add(bytes.Join(frames, []byte{0}))
	f.Fuzz(func(t *testing.T, data []byte) {
		frames := bytes.Split(data, []byte{0})
		if m, err := codec.decode(frames); err == nil {
			reply, err := codec.encode(m.route, m, "reply", nil)
			if _, again := codec.decode(reply); err != nil || again != nil {
				t.Errorf("the reply is unreadable: %v, %v", err, again)
			}
		}
	})
}

func FuzzConnection(f *testing.F) {
	greeting := slices.Concat([]byte{0xff}, make([]byte, 8), []byte("\x7f\x03\x00NULL"), make([]byte, 48))
	f.Add([]byte("\x04\x1c\x05READY\x0bSocket-Type\x00\x00\x00\x06DEALER\x00\x02hi"))
	f.Fuzz(func(t *testing.T, data []byte) {
		ours, theirs := net.Pipe()
		go func() { _, _ = io.Copy(io.Discard, theirs) }()
		go func() {
			_, _ = theirs.Write(slices.Concat(greeting, data))
			theirs.Close()
		}()
		s := &socket{kind: zmq4.Router, receive: func(*peer, [][]byte) {}}
		if s.serve(ours); len(s.connected()) != 0 {
			t.Error("a closed connection is still listed")
		}
	})
}
