.PHONY: prove

prove:
	@scripts/setup.sh prove
	@$(PYTHON) -m proofs $(PROVE_ARGS)

# The proofs compile each back end with the flags that it ships with.
proof-flags-%:
	@echo $(FLAGS_$*)
