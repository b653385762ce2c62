FPC ?= fpc
FPCFLAGS ?= -O2 -g
ENDING := $(if $(filter Darwin,$(shell uname)),dylib,so)

libmy_strategy.$(ENDING): strategy.pas $(wildcard *.pas)
	$(FPC) $(FPCFLAGS) -Cg -o$@ $<
