"""Super Spit: five-card stud with one or two common cards, split high-low by declaration."""
