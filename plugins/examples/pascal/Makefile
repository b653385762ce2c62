FPC ?= fpc
FPCFLAGS ?= -O2 -g

libmy_strategy.so: strategy.pas $(wildcard *.pas)
	$(FPC) $(FPCFLAGS) -Cg -o$@ $<
