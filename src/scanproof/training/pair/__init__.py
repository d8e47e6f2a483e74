"""Training the networks of `compare`: the pair network, the block encoder and the judge."""
