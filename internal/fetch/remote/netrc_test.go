package remote

import (
	"strings"
	"testing"
)

// Whatever follows a machine's entry, its login goes to that machine and to no other.
func FuzzNetrc(f *testing.F) {
	const password = "sesame-open-42"
	f.Add("default login me password other")
	f.Add("# mine\nmachine b login default password x\nmacdef init\nmachine a\n\nmachine c password \"p \\\"q\"")
	f.Add("machine A password other\nmachine")
	f.Fuzz(func(t *testing.T, rest string) {
		if strings.Contains(rest, "sesame") {
			t.Skip()
		}
		logins := netrcLogins("machine a login me password " + password + "\nmachine b\n" + rest)
		if logins["a"] == nil {
			t.Fatal("the first machine has no login")
		}
		for machine, login := range logins {
			given, _ := login.Password()
			if (given == password) != (machine == "a") {
				t.Errorf("%q gets the password %q", machine, given)
			}
		}
	})
}
