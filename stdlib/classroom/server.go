package classroom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// DefaultPort is tried first, so that one firewall rule serves every class.
const DefaultPort = 8642

// A Server serves a class's pages.
type Server struct {
	Links []string // by which students may reach it, the likeliest first
	Local bool     // only this computer can
	Port  int
	Code  string // the last part of each link

	http *http.Server
}

// Listen serves the class at an address such as "192.168.1.5:8000", ":8000" or "localhost". With no host it listens on
// every network. With no port, or port 0, it prefers the one that the class had, so that phones find it again.
func (c *Class) Listen(address string) (*Server, error) {
	host, port, err := splitAddress(address)
	if err != nil {
		return nil, err
	}
	c.gate.Lock()
	defer c.gate.Unlock()
	var ports []int
	switch {
	case port > 0:
		ports = []int{port}
	case port == 0:
		ports = []int{c.record.Port, 0}
	default:
		ports = []int{cmp.Or(c.record.Port, DefaultPort), 0}
	}
	var listener net.Listener
	for _, port := range ports {
		if listener, err = net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port))); err == nil {
			break
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot serve the class: %w; choose another address or port with listen(...)", err)
	}
	bound := listener.Addr().(*net.TCPAddr).AddrPort()
	c.record.Port = int(bound.Port())
	if err := c.journal.UpdateClass(c.record); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	hosts := []netip.Addr{bound.Addr().Unmap()}
	if hosts[0].IsUnspecified() {
		hosts = likeliestFirst(adapters())
	}
	s := &Server{Local: hosts[0].IsLoopback(), Port: c.record.Port, Code: c.record.Code, http: &http.Server{
		Handler: c.handler(), ErrorLog: log.New(io.Discard, "", 0), MaxHeaderBytes: 32 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 20 * time.Second, WriteTimeout: time.Minute, IdleTimeout: time.Minute,
	}}
	for _, host := range hosts {
		s.Links = append(s.Links, fmt.Sprintf("http://%v/%s/", netip.AddrPortFrom(host, bound.Port()), s.Code))
	}
	go func() { _ = s.http.Serve(listener) }() // it ends only with Close
	return s, nil
}

// splitAddress gives port -1 for an address without one.
func splitAddress(address string) (host string, port int, err error) {
	if _, err := strconv.Atoi(address); err == nil {
		address = ":" + address
	}
	if _, err := netip.ParseAddr(address); err == nil || !strings.Contains(address, ":") {
		return address, -1, nil
	}
	host, digits, err := net.SplitHostPort(address)
	number, errPort := strconv.ParseUint(digits, 10, 16)
	if err != nil || errPort != nil {
		return "", 0, fmt.Errorf(`%q is not an address to listen on, such as ":8000" or "192.168.1.5:8000"`, address)
	}
	return host, int(number), nil
}

// Close stops serving, once the replies that are under way have been sent or a moment has passed.
func (s *Server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close() // the listener is closed already
	}
}

// An adapter is one address of this computer.
type adapter struct {
	name    string
	address netip.Addr
}

func adapters() (all []adapter) {
	interfaces, _ := net.Interfaces() // with none, the link is this computer's own
	for _, i := range interfaces {
		addresses, _ := i.Addrs()
		for _, a := range addresses {
			if prefix, err := netip.ParsePrefix(a.String()); err == nil && i.Flags&net.FlagRunning != 0 {
				all = append(all, adapter{i.Name, prefix.Addr()})
			}
		}
	}
	return all
}

// likeliestFirst orders the addresses that a phone might reach. Those of containers, virtual machines and VPNs come last.
func likeliestFirst(all []adapter) (hosts []netip.Addr) {
	virtual := regexp.MustCompile(`(?i)^(docker|br-|bridge|veth|virbr|lx[cd]br|vmnet|vbox|u?tun|tap|wg|ppp|tailscale|zt)|vmware|virtual|vpn`)
	rank := func(a adapter) int {
		switch {
		case virtual.MatchString(a.name):
			return 2
		case !a.address.IsPrivate():
			return 1
		}
		return 0
	}
	all = slices.DeleteFunc(all, func(a adapter) bool { return !a.address.Is4() || !a.address.IsGlobalUnicast() })
	slices.SortStableFunc(all, func(a, b adapter) int { return rank(a) - rank(b) })
	for _, a := range all {
		hosts = append(hosts, a.address)
	}
	if hosts == nil {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}
	}
	return hosts
}
