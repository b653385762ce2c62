CFLAGS ?= -O2 -g -Wall -Wextra
ENDING := $(if $(filter Darwin,$(shell uname)),dylib,so)

libmy_strategy.$(ENDING): strategy.c $(wildcard *.h)
	$(CC) $(CFLAGS) -shared -fPIC -o $@ $<
