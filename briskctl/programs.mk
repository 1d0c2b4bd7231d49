all: $(if $(NO_PROVIDERS)$(BARE_METAL),,$(BUILD)/briskctl)

# The launcher finds the package through a link, so that no path has to be quoted as Python.
$(BUILD)/briskctl: briskctl/launcher FORCE
	@mkdir -p $(@D)/obj/python && ln -sfnr briskctl $(@D)/obj/python/briskctl
	@cmp -s $< $@ || install -m 755 $< $@
