CFLAGS ?= -O2 -g -Wall -Wextra

libmy_strategy.so: strategy.c $(wildcard *.h)
	$(CC) $(CFLAGS) -shared -fPIC -o $@ $<
